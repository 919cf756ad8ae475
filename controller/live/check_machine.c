// SPDX-License-Identifier: GPL-3.0-or-later
/* The optional half of SBO: the module, and whatever may stand in its way. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "checks.h"
#include "common/files.h"
#include "counters.h"
#include "fields.h"
#include "module.h"

#define SECURE_BOOT "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
/* An EFI variable's value follows its attributes. */
#define EFI_VALUE_OFFSET 4
#define LOADED_MODULE "sys/module/sbo"
#define SELF_TIMED "Programs time themselves and still choose versions."
#define ONE_RELEASE "Install sboctl and sbo.ko from one release, then reload the module."

static const struct check container = { "container", false,
					"Everything but the commands that talk to the module." };

static const struct check module = { "module", false,
				     SELF_TIMED
				     " optimize, aestimo,\nrun and inspect need no module." };

static const struct check device = { "device", false,
				     SELF_TIMED
				     " They get no scenarios\nand do not follow set-policy." };

static const struct check secure_boot = { "secure-boot", false, SELF_TIMED };

static const struct check pmu = {
	"pmu", false,
	"Policies compare work in place of instructions, and rules on faults,\n"
	"preemptions and wait-ns are judged. optimize needs no PMU."
};

static bool exists(const char *root, const char *relative)
{
	g_autofree char *path = g_build_filename(root, relative, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Whether the file can be read, and has @text at or after @offset. */
static bool holds(const char *root, const char *relative, size_t offset, const char *text)
{
	g_autofree char *path = g_build_filename(root, relative, NULL);
	g_autofree char *contents = NULL;
	gsize length;

	return g_file_get_contents(path, &contents, &length, NULL) && length > offset &&
	       strstr(contents + offset, text);
}

static bool in_container(const char *root, const json_t *settings)
{
	return field_flag(settings, "foreign_pids") || exists(root, ".dockerenv") ||
	       exists(root, "run/.containerenv") || exists(root, "run/systemd/container");
}

static json_t *check_container(bool contained)
{
	if (!contained)
		return check_result(&container, NULL, "no sign of one");
	return check_result(
		&container,
		"Load sbo.ko and run set-policy, scenario and monitor on the host.\n"
		"Programs in here attach if the container gets --device " SBO_DEVICE_PATH ".",
		"this is a container");
}

static json_t *explain_absence(const char *root, bool contained)
{
	g_autofree char *index = NULL, *install = NULL;
	struct utsname kernel;

	uname(&kernel);
	index = g_strdup_printf("lib/modules/%s/modules.dep", kernel.release);
	install = g_strdup_printf(
		"sudo apt-get install linux-headers-%s\n"
		"Then install sbo-dkms, or: make modules && sudo insmod kmod/sbo.ko",
		kernel.release);
	if (exists(root, LOADED_MODULE))
		return check_result(&module, "Run sboctl in the host's network namespace.",
				    "sbo.ko is loaded, but out of reach from here");
	if (!exists(root, "proc/modules"))
		return check_result(
			&module,
			"Boot a kernel with CONFIG_MODULES, or build one with CONFIG_SBO=y.",
			"this kernel cannot load modules");
	if (holds(root, "proc/sys/kernel/modules_disabled", 0, "1"))
		return check_result(&module,
				    "Name sbo in /etc/modules-load.d/sbo.conf, and reboot.",
				    "kernel.modules_disabled forbids loading modules");
	if (contained)
		return check_result(&module, "On the host: sudo modprobe sbo",
				    "sbo.ko is not loaded");
	if (holds(root, index, 0, "/sbo.ko"))
		return check_result(&module, "sudo modprobe sbo",
				    "sbo.ko is installed, but not loaded");
	return check_result(&module, install, "sbo.ko is not installed for this kernel");
}

static json_t *explain_denial(const char *path)
{
	g_autofree char *join = NULL;
	const struct group *group;
	struct stat status;

	group = stat(path, &status) ? NULL : getgrgid(status.st_gid);
	if (!group || !group->gr_gid || (status.st_mode & 0060) != 0060)
		return check_result(&device,
				    "Install sbo-dkms, whose udev rule gives it to the group sbo.",
				    "only its owner may open " SBO_DEVICE_PATH);
	if (g_strv_contains((const char *const *)group->gr_mem, g_get_user_name()))
		return check_result(&device, "Log in again.",
				    "this login began before you joined the group %s",
				    group->gr_name);
	join = g_strdup_printf("sudo adduser %s %s, then log in again.", g_get_user_name(),
			       group->gr_name);
	return check_result(&device, join, SBO_DEVICE_PATH " is for the group %s", group->gr_name);
}

static json_t *check_device(const char *root, bool loaded)
{
	struct sbo_hello hello = { .size = sizeof(hello), .abi = SBO_ABI_VERSION };
	g_autofree char *path = g_build_filename(root, SBO_DEVICE_PATH, NULL);
	auto_fd int fd = open(path, O_RDWR | O_CLOEXEC);

	if (fd >= 0 && !ioctl(fd, SBO_IOC_HELLO, &hello))
		return check_result(&device, NULL, "this user's programs can attach");
	if (errno == EACCES)
		return explain_denial(path);
	if (errno == EPROTO)
		return check_result(&device, ONE_RELEASE, "the module has another ABI");
	return check_result(
		&device,
		loaded ? "Mount devtmpfs, or give the container --device " SBO_DEVICE_PATH "." :
			 "Load the module first.",
		SBO_DEVICE_PATH ": %s", g_strerror(errno));
}

static json_t *check_secure_boot(const char *root, bool loaded)
{
	bool on = holds(root, SECURE_BOOT, EFI_VALUE_OFFSET, "\1");
	const char *finding =
		on ? "on, so modules must be signed" : "off, but modules must be signed";

	if (!on && !holds(root, "sys/module/module/parameters/sig_enforce", 0, "Y") &&
	    !holds(root, "sys/kernel/security/lockdown", 0, "[integrity]") &&
	    !holds(root, "sys/kernel/security/lockdown", 0, "[confidentiality]"))
		return check_result(&secure_boot, NULL, "off; modules need no signature");
	if (loaded)
		return check_result(&secure_boot, NULL, "%s; sbo.ko was accepted", finding);
	return check_result(
		&secure_boot,
		"Install sbo-dkms, which signs the module, then enrol its key and reboot:\n"
		"sudo mokutil --import /var/lib/dkms/mok.pub",
		"%s", finding);
}

static json_t *check_pmu(const char *root)
{
	if (machine_has_pmu(root))
		return check_result(&pmu, NULL, "the kernel drives this CPU's counters");
	return check_result(&pmu,
			    "In a virtual machine, ask for a virtual PMU; in QEMU, -cpu host.",
			    "no hardware counters");
}

void check_machine(json_t *checks, const char *root)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) settings = module_call(SBO_CMD_GET_POLICY, NULL, &error);
	bool loaded = settings || exists(root, LOADED_MODULE);
	bool contained = in_container(root, settings);
	json_t *result;

	if (settings)
		result = check_result(&module, NULL, "sbo.ko is loaded");
	else if (g_error_matches(error, MODULE_ERROR, ENOPKG))
		result = explain_absence(root, contained);
	else
		result = check_result(&module, ONE_RELEASE, "%s", error->message);
	json_array_append_new(checks, result);
	json_array_append_new(checks, check_device(root, loaded));
	json_array_append_new(checks, check_secure_boot(root, loaded));
	json_array_append_new(checks, check_pmu(root));
	json_array_append_new(checks, check_container(contained));
}
