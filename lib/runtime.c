// SPDX-License-Identifier: MIT
/*
 * Finding the process's one runtime, or making it. A shared symbol would not do: version
 * scripts and RTLD_LOCAL hide it, and a unique one forbids dlclose(). Instead each copy
 * has an ELF note that leads to its struct sbo_copy.
 */
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sbo/isa.h>

#include "kmod.h"
#include "log.h"

#define STRING(x) #x
#define EXPANDED_STRING(x) STRING(x)
#define NOTE_NAME 0x004f4253 /* "SBO" */

struct note {
	ElfW(Nhdr) header;
	uint32_t name;
	int32_t copy_offset;
};

/* clang-format off */
asm(".pushsection .note.sbo, \"a\", %note\n"
    ".balign 4\n"
    ".long 4, 4, " EXPANDED_STRING(SBO_RUNTIME_LAYOUT) ", " EXPANDED_STRING(NOTE_NAME) "\n"
    ".long sbo_copy - .\n"
    ".popsection");
/* clang-format on */

/*
 * When the last copy is unloaded, its runtime stays: a destructor cannot tell dlclose()
 * from exit(), when other threads still run. So that loading and unloading in a loop leaks
 * nothing, the runtime's address is left with the thread, under a tag that no pointer has.
 */
#define TRACE_TAG ((0x5b00ULL + SBO_RUNTIME_LAYOUT) << 48 | 0x5b0)
#define TRACE_MASK 0xffff000000000fffULL

/* glibc allocates memory on a thread's first use of any later key. */
#define CHEAP_KEYS 32

struct search {
	struct sbo_runtime *runtime;
	bool exiting;
};

static void search_notes(struct search *search, const char *next, size_t size)
{
	const char *end = next + size;

	while (end - next >= (ptrdiff_t)sizeof(struct note)) {
		const struct note *note = (const void *)next;

		if (note->name == NOTE_NAME && note->header.n_type == SBO_RUNTIME_LAYOUT) {
			const struct sbo_copy *copy =
				(const void *)((const char *)&note->copy_offset +
					       note->copy_offset);

			search->runtime = copy->runtime ?: search->runtime;
			search->exiting |= copy->retired;
		}
		next += sizeof(note->header) + align_up(note->header.n_namesz, 4) +
			align_up(note->header.n_descsz, 4);
	}
}

static int search_object(struct dl_phdr_info *object, size_t size __attribute__((unused)),
			 void *search)
{
	for (unsigned int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_NOTE && segment->p_align == 4)
			search_notes(search, (const char *)(object->dlpi_addr + segment->p_vaddr),
				     segment->p_memsz);
	}
	return 0;
}

static struct sbo_runtime *find_trace(void)
{
	pthread_key_t spare;

	/* musl gives a thread its table of values only once some key has been created. */
	if (pthread_key_create(&spare, NULL) == 0)
		pthread_key_delete(spare);
	for (pthread_key_t key = 0; key < CHEAP_KEYS; key++) {
		uintptr_t value = (uintptr_t)pthread_getspecific(key);

		if ((value & TRACE_MASK) == TRACE_TAG)
			return (struct sbo_runtime *)(value & ~TRACE_MASK);
	}
	return NULL;
}

void sbo_runtime_leave_trace(struct sbo_runtime *runtime)
{
	if (runtime->has_trace_key)
		pthread_setspecific(runtime->trace_key, (void *)((uintptr_t)runtime | TRACE_TAG));
}

static bool create_key(pthread_key_t *key, sbo_code destructor)
{
	if (pthread_key_create(key, (void (*)(void *))destructor))
		return false;
	if (*key >= CHEAP_KEYS)
		pthread_key_delete(*key);
	return *key < CHEAP_KEYS;
}

static struct sbo_runtime *create(void)
{
	struct sbo_settings published = {};
	struct sbo_runtime *runtime;
	struct sbo_clock clock;

	sbo_clock_start(&clock);
	runtime = sbo_map(sizeof(*runtime));
	if (!runtime)
		return NULL;
	runtime->isa = sbo_detect_isa();
	sbo_read_variables(runtime);
	sbo_kmod_open(runtime, &published);
	sbo_resolve_settings(runtime, &published, &runtime->settings);
	/*
	 * libc itself tells when a thread exits. A destructor of ours could be running while
	 * its library is unloaded.
	 */
	runtime->has_exit_key = create_key(&runtime->exit_key, (sbo_code)sem_post);
	runtime->has_trace_key = create_key(&runtime->trace_key, NULL);
	sbo_clock_calibrate(&clock, runtime->log || runtime->settings.t1_ns ||
					    runtime->settings.t2_ns ||
					    runtime->settings.policy == SBO_POLICY_ID_OAAAO);
	runtime->clock = clock;
	return runtime;
}

static void free_retired(struct sbo_runtime *runtime)
{
	while (runtime->retired) {
		struct sbo_module *module = runtime->retired;

		runtime->retired = module->next;
		syscall(SYS_munmap, module, module->size);
	}
}

/* The dynamic loader runs one constructor or destructor at a time, so this needs no lock. */
struct sbo_runtime *sbo_runtime_get(void)
{
	struct search search = {};
	struct sbo_runtime *runtime;

	dl_iterate_phdr(search_object, &search);
	runtime = search.runtime ?: find_trace();
	if (!runtime)
		return create();
	/* A report needs them all. Otherwise they can go, once their code has. */
	if (!runtime->log && !search.exiting)
		free_retired(runtime);
	return runtime;
}
