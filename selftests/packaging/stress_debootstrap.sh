#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Installs the committed tree in fresh Debian roots, from a clone and as packages.
# It needs root. With DEB_BUILD_OPTIONS=nocheck the package build leaves out `make test`.

. "$(dirname "$0")/../harness/tap.sh"
. "$TOP/selftests/harness/programs.sh"

release=bookworm
base=$CACHE/root-$release.tar

bootstrap()
{
	[ -f "$base" ] && return
	# shellcheck disable=SC2016 # apt-get expands this.
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	unshare --mount debootstrap --variant=minbase "$release" base "$mirror" &&
		tar -cf "$base.$$" -C base . && mv "$base.$$" "$base" && rm -rf base
}

# Makes $root. No service may start in it.
new_root()
{
	root=$TMP/$1
	mkdir "$root" && tar -xf "$base" -C "$root" &&
		cp /etc/resolv.conf /etc/hosts "$root/etc" &&
		printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" &&
		chmod +x "$root/usr/sbin/policy-rc.d" && inside 'apt-get -qq update'
}

# inside LINE [ARGUMENT...]: its mounts and processes end with it.
inside()
{
	line=$1
	shift
	unshare --mount --pid --kill-child --root="$root" --wd=/ --mount-proc \
		env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root \
		DEBIAN_FRONTEND=noninteractive DEB_BUILD_OPTIONS="${DEB_BUILD_OPTIONS:-}" \
		sh -ec "$line" sh "$@"
}

apt_install()
{
	inside 'apt-get -qq install --no-install-recommends "$@"' "$@"
}

# Whatever bears SBO's name outside the folders that the test itself fills.
traces()
{
	(cd "$root" && find etc lib/ usr var/lib/dkms -iregex '.*/\(lib\)?sbo\(ctl\)?\([-._][^/]*\)?' 2>/dev/null)
	grep '^sbo:' "$root/etc/group" || :
}

make_names_missing_packages()
{
	git clone -q --bare --no-local "$TOP" "$root/srv/sbo.git"
	apt_install git make
	inside 'git clone -q file:///srv/sbo.git /root/sbo'
	exits 2 inside 'make -C /root/sbo'
	contains stderr 'apt-get install .*libgsl-dev'
}

installs_from_clone()
{
	inside 'cd /root/sbo && scripts/packages.sh install build && make install && make clean'
}

# An ordinary user does it, far from the checkout.
optimises_a_real_program()
{
	apt_install autoconf
	# shellcheck disable=SC2016 # with_recipe expands these.
	with_recipe libquantum 'cp -aT "$tree" "$1"; cp -aT "$data" "$1/data"
		printf "sboctl optimize --budget 40s --build %s --clean %s --run %s data/train-small\n" \
			"${build@Q}" "${clean@Q}" "${run@Q}" >"$1/optimize.sh"' "$root/srv/program"
	inside 'chown -R nobody /srv/program && cd /srv/program &&
		HOME=/srv/program setpriv --reuid=nobody --regid=nogroup --clear-groups sh optimize.sh'
	contains "$root/srv/program/sbo.plan" '^[[:space:]]*version '
}

uninstalls()
{
	inside 'make -C /root/sbo uninstall'
	equal "$(traces)" ""
}

runs_without_sbo()
{
	inside 'cd /srv/program && SBO_POLICY=rotate SBO_REPORT=report.json ./shor 35 2'
	jq -e '[.functions[].switches] | add > 0' "$root/srv/program/report.json"
}

builds_packages()
{
	apt_install build-essential
	inside 'cd /root/sbo && scripts/packages.sh install build test package &&
		dpkg-buildpackage --no-sign'
	mkdir packages
	cp "$root"/root/sbo_* "$root"/root/*.deb packages
}

installs_packages()
{
	cp packages/*.deb "$root/srv"
	# shellcheck disable=SC2016 # expanded in the new root
	inside 'apt-get -qq install --no-install-recommends make "linux-headers-$1" "linux-image-$1" \
		/srv/sbo_*.deb /srv/libsbo-dev_*.deb /srv/sbo-dkms_*.deb' "$(dpkg --print-architecture)"
	contains "$root/etc/group" '^sbo:'
	ls "$root"/lib/udev/rules.d/*sbo* "$root"/lib/systemd/system/sbo.service "$root"/etc/sbo/*
}

dkms_module_loads()
{
	"$TOP/selftests/vm/boot.sh" --kernel "$root"/boot/vmlinuz-* \
		--module "$root"/lib/modules/*/updates/dkms/sbo.ko \
		"$(dpkg --print-architecture)" dkms kmod/module_policy
}

purges()
{
	not equal "$(traces)" ""
	inside 'apt-get -qq purge sbo libsbo-dev sbo-dkms'
	equal "$(traces)" ""
}

require test "$(id -u)" -eq 0
require bootstrap

require new_root clone
check "make names the packages that are missing" make_names_missing_packages
check "make install works in a clone" installs_from_clone
check "the installed tools optimise a real program" optimises_a_real_program
check "make uninstall leaves nothing" uninstalls
check "the program runs without SBO" runs_without_sbo
check "dpkg-buildpackage needs only Build-Depends" builds_packages
check "the packages are lintian-clean" lintian --fail-on error,warning packages/sbo_*.changes
rm -rf "$root"

require new_root packaged
check "the packages install" installs_packages
check "the packaged tools optimise a real program" optimises_a_real_program
check "the module that DKMS built loads in a guest" dkms_module_loads
check "purging the packages leaves nothing" purges
finish
