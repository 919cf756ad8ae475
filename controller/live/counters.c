// SPDX-License-Identifier: GPL-3.0-or-later
#include <glob.h>

#include <linux/sbo.h>
#include <perfmon/pfmlib_perf_event.h>

#include "common/cli.h"
#include "counters.h"

static const char *const builtin_names[] = { SBO_BUILTIN_COUNTER_NAMES, NULL };
static const char *const builtin_descriptions[SBO_NR_BUILTIN_COUNTERS] = {
	[SBO_COUNTER_INSTRUCTIONS] = "Instructions retired in user mode",
	[SBO_COUNTER_FAULTS] = "Page faults, minor and major",
	[SBO_COUNTER_PREEMPTIONS] = "Involuntary context switches",
	[SBO_COUNTER_WAIT_NS] = "Nanoseconds spent waiting for a CPU",
};

bool counter_is_builtin(const char *name)
{
	return g_strv_contains(builtin_names, name);
}

static json_t *hex(uint64_t value)
{
	return json_sprintf("0x%jx", (uintmax_t)value);
}

json_t *counter_encode(const char *name, GError **error)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t encoding = { .attr = &attr, .size = sizeof(encoding) };
	int status = pfm_initialize();

	if (status == PFM_SUCCESS)
		status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &encoding);
	if (status != PFM_SUCCESS) {
		set_error(error,
			  "libpfm4 cannot count '%s' here (%s); 'sboctl events' lists the names",
			  name, pfm_strerror(status));
		return NULL;
	}
	if (attr.exclude_user) {
		set_error(error, "'%s' leaves out user mode, which is all that sbo.ko counts",
			  name);
		return NULL;
	}
	return json_pack("{s:s, s:I, s:o, s:o, s:o}", "name", name, "type", (json_int_t)attr.type,
			 "config", hex(attr.config), "config1", hex(attr.config1), "config2",
			 hex(attr.config2));
}

static void add_counter(json_t *list, const char *name, const char *source, const char *description)
{
	json_array_append_new(list, json_pack("{s:o, s:o, s:o}", "name", json_text(name), "source",
					      json_text(source), "description",
					      json_text(description ?: "")));
}

static void add_event(json_t *list, const char *source, int index)
{
	pfm_event_info_t event = { .size = sizeof(event) };

	if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &event) != PFM_SUCCESS)
		return;
	add_counter(list, event.name, source, event.desc);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };
		g_autofree char *name = NULL;

		if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) != PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		name = g_strjoin(":", event.name, mask.name, NULL);
		add_counter(list, name, source, mask.desc);
	}
}

json_t *counters_list(void)
{
	json_t *list = json_array();

	for (int i = 0; i < SBO_NR_BUILTIN_COUNTERS; i++)
		add_counter(list, builtin_names[i], "sbo", builtin_descriptions[i]);
	if (pfm_initialize() != PFM_SUCCESS)
		return list;

	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		/* An uncore counter belongs to no thread. */
		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    pmu.type == PFM_PMU_TYPE_UNCORE || id == PFM_PMU_PERF_EVENT_RAW)
			continue;
		for (int event = pmu.first_event; event != -1; event = pfm_get_event_next(event))
			add_event(list, pmu.name, event);
	}
	return list;
}

bool machine_has_pmu(const char *root)
{
	/* x86 calls its PMU "cpu". Hybrid and Arm ones have other names, and list their CPUs. */
	g_autofree char *pattern =
		g_build_filename(root, "sys/bus/event_source/devices/{cpu,*/cpus}", NULL);
	glob_t found;
	bool any = !glob(pattern, GLOB_BRACE, NULL, &found);

	globfree(&found);
	return any;
}
