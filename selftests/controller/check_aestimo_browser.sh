#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Opens a report in Chromium, and asks the browser what it made of it.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo.sh"

markup='<img src=x onerror=alert(1)>&amp;'
new_project
mv even "$markup"
require experiment 0 "$markup" folded

# The report has no script, so a copy gets one that writes its findings into the title.
cat out/report.html - >"$TMP/page.html" <<'EOF'
<script>
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const sticksOut = (part, whole) => part.width > 0 && (part.left < whole.left - 1 ||
	part.right > whole.right + 1 || part.top < whole.top - 1 || part.bottom > whole.bottom + 1);
document.title = encodeURIComponent(JSON.stringify({
	foreign: all("img, iframe, link, object, [src], [href], [onerror]").length,
	scripts: all("script").length,
	first: document.querySelector("p").textContent,
	cells: all("td").map(cell => cell.textContent),
	charts: all("svg").filter(svg => svg.getBoundingClientRect().height > 50 &&
		all("rect", svg).length).length,
	clipped: all("svg text").filter(text => sticksOut(text.getBoundingClientRect(),
		text.ownerSVGElement.getBoundingClientRect())).map(text => text.textContent),
	scrolls: document.documentElement.scrollWidth > innerWidth,
})).replace(/%(..)/g, "\\x$1");
</script>
EOF

open_page()
{
	# The sandbox needs user namespaces and a user other than root; the page is our own.
	chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
		--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$TMP/browser" \
		--window-size=1100,800 --dump-dom "file://$TMP/page.html" >"$TMP/dom" &&
		env printf "$(sed -n '0,/<title>/s/<title>\(.*\)<\/title>/\1/p' "$TMP/dom")" >"$TMP/seen"
}
require open_page

check "the page opens with the verdict" holds "$TMP/seen" '.first | startswith("The training input")'
check "it loads and runs nothing" holds "$TMP/seen" '.foreign == 0 and .scripts == 1'
check "a name made of markup is shown as text" holds "$TMP/seen" ".cells | index(\"$markup\")"
check "each study has three charts, besides two matrices and the overview" \
	holds "$TMP/seen" '.charts == 12'
check "no label is cut off, and the page fits the window" \
	holds "$TMP/seen" '.clipped == [] and (.scrolls | not)'
finish
