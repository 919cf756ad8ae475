// SPDX-License-Identifier: GPL-2.0
/*
 * /dev/sbo: the handshake, and the mapping of slots.
 *
 * A slot is three pages of address space: its struct sbo_page, and two doorbells. A
 * doorbell rings by faulting, and has to be mapped for the load to complete. So they
 * take turns: ringing one unmaps the other, and the page says which is next.
 */
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/xarray.h>

#include "compat.h"
#include "device.h"
#include "main.h"
#include "settings.h"
#include "slot.h"

enum sbo_slot_part {
	SBO_PART_PAGE,
	SBO_PART_DOORBELL_A,
	SBO_PART_DOORBELL_B,
	SBO_SLOT_PAGES
};

#define SBO_REFUSED xa_mk_value(0)

/**
 * struct sbo_area - one mapping in one address space, from its first fault on
 * @lock: serialises faults
 * @slots: by position, a struct sbo_slot or SBO_REFUSED
 * @refusal: the page of every refused slot, once there is one
 * @free_work: frees all this after the mapping has gone
 */
struct sbo_area {
	struct mutex lock;
	struct xarray slots;
	struct sbo_page *refusal;
	struct work_struct free_work;
};

static void sbo_area_free(struct work_struct *work)
{
	struct sbo_area *area = container_of(work, struct sbo_area, free_work);
	unsigned long index;
	void *entry;

	xa_for_each(&area->slots, index, entry) {
		if (entry != SBO_REFUSED)
			sbo_slot_destroy(entry);
		cond_resched();
	}
	xa_destroy(&area->slots);
	free_page((unsigned long)area->refusal);
	mutex_destroy(&area->lock);
	kfree(area);
}

static struct sbo_area *sbo_area_of(struct vm_area_struct *vma)
{
	/* Pairs with the cmpxchg() of another thread's first fault. */
	struct sbo_area *area = smp_load_acquire(&vma->vm_private_data);
	struct sbo_area *earlier;

	if (area)
		return area;

	area = kzalloc(sizeof(*area), GFP_KERNEL_ACCOUNT);
	if (!area)
		return NULL;
	mutex_init(&area->lock);
	xa_init_flags(&area->slots, XA_FLAGS_ACCOUNT);
	INIT_WORK(&area->free_work, sbo_area_free);

	earlier = cmpxchg(&vma->vm_private_data, NULL, area);
	if (earlier)
		kfree(area);
	return earlier ?: area;
}

static void *sbo_area_refuse(struct sbo_area *area)
{
	if (!area->refusal) {
		area->refusal = (void *)get_zeroed_page(GFP_KERNEL_ACCOUNT);
		if (!area->refusal)
			return ERR_PTR(-ENOMEM);
		area->refusal->state = SBO_STATE_REFUSED;
	}
	return SBO_REFUSED;
}

/* Returns the slot, SBO_REFUSED, or NULL for want of memory. */
static void *sbo_area_entry(struct sbo_area *area, unsigned long index)
{
	void *entry = xa_load(&area->slots, index);

	if (entry)
		return entry;

	/* A slot cannot be destroyed under mmap_lock, so nothing may fail once it exists. */
	if (xa_reserve(&area->slots, index, GFP_KERNEL))
		return NULL;

	entry = sbo_slot_create(SBO_PART_DOORBELL_A * PAGE_SIZE);
	if (entry == ERR_PTR(-EDQUOT))
		entry = sbo_area_refuse(area);
	if (IS_ERR(entry))
		return NULL;

	xa_store(&area->slots, index, entry, GFP_KERNEL);
	return entry;
}

static vm_fault_t sbo_map(struct vm_fault *vmf, struct sbo_page *page)
{
	return vmf_insert_pfn(vmf->vma, vmf->address, page_to_pfn(virt_to_page(page)));
}

static vm_fault_t sbo_doorbell_fault(struct vm_fault *vmf, struct sbo_slot *slot,
				     enum sbo_slot_part rung)
{
	enum sbo_slot_part next = SBO_PART_DOORBELL_A + SBO_PART_DOORBELL_B - rung;
	unsigned long start = vmf->address - rung * PAGE_SIZE;
	vm_fault_t ret;

	/* A system call that was given this address is not the thread asking to attach. */
	if (!(vmf->flags & FAULT_FLAG_USER))
		return VM_FAULT_SIGBUS;

	ret = sbo_map(vmf, slot->page);
	if (ret & VM_FAULT_ERROR)
		return ret;

	zap_vma_ptes(vmf->vma, start + next * PAGE_SIZE, PAGE_SIZE);
	sbo_slot_ring(slot, next * PAGE_SIZE);
	return ret;
}

static vm_fault_t sbo_vm_fault(struct vm_fault *vmf)
{
	enum sbo_slot_part part = vmf->pgoff % SBO_SLOT_PAGES;
	struct sbo_area *area;
	struct sbo_slot *slot;
	vm_fault_t ret;

	if (current->mm != vmf->vma->vm_mm)
		return VM_FAULT_SIGBUS;

	area = sbo_area_of(vmf->vma);
	if (!area)
		return VM_FAULT_OOM;

	mutex_lock(&area->lock);
	slot = sbo_area_entry(area, vmf->pgoff / SBO_SLOT_PAGES);
	if (!slot)
		ret = VM_FAULT_OOM;
	else if (slot == SBO_REFUSED)
		ret = sbo_map(vmf, area->refusal);
	else if (part == SBO_PART_PAGE)
		ret = sbo_map(vmf, slot->page);
	else
		ret = sbo_doorbell_fault(vmf, slot, part);
	mutex_unlock(&area->lock);
	return ret;
}

/* @vma is a copy, for a child or for an mremap() that is about to fail. It starts empty. */
static void sbo_vm_open(struct vm_area_struct *vma)
{
	vma->vm_private_data = NULL;

	/*
	 * After MADV_KEEPONFORK, fork() would copy page table entries that hold no reference
	 * to the parent's pages. Some kernels copy before this call, and some after it.
	 */
	if (!(vma->vm_flags & VM_WIPEONFORK)) {
		vm_flags_set(vma, VM_WIPEONFORK);
		zap_vma_ptes(vma, vma->vm_start, vma->vm_end - vma->vm_start);
	}
}

static void sbo_vm_close(struct vm_area_struct *vma)
{
	struct sbo_area *area = vma->vm_private_data;
	unsigned long index;
	void *entry;

	if (!area)
		return;

	xa_for_each(&area->slots, index, entry) {
		if (entry != SBO_REFUSED)
			sbo_slot_close(entry);
	}
	queue_work(sbo_workqueue, &area->free_work);
}

static int sbo_vm_may_split(struct vm_area_struct *vma, unsigned long address)
{
	return -EINVAL;
}

static int sbo_vm_mremap(struct vm_area_struct *vma)
{
	return -EINVAL;
}

static const struct vm_operations_struct sbo_vm_ops = {
	.open = sbo_vm_open,
	.close = sbo_vm_close,
	.may_split = sbo_vm_may_split,
	.mremap = sbo_vm_mremap,
	.fault = sbo_vm_fault,
};

/* private_data is NULL until the handshake. */
static int sbo_open(struct inode *inode, struct file *file)
{
	file->private_data = NULL;
	return nonseekable_open(inode, file);
}

static long sbo_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct sbo_hello __user *user_hello = (void __user *)argument;
	struct sbo_hello hello;

	if (command != SBO_IOC_HELLO)
		return -ENOTTY;
	if (copy_from_user(&hello, user_hello, sizeof(hello)))
		return -EFAULT;
	if (hello.abi != SBO_ABI_VERSION)
		return -EPROTO;
	if (hello.size != sizeof(hello) || hello.flags)
		return -EINVAL;

	hello.slot_size = SBO_SLOT_PAGES * PAGE_SIZE;
	mutex_lock(&sbo_lock);
	hello.settings = *sbo_settings_of(task_tgid(current));
	mutex_unlock(&sbo_lock);

	if (copy_to_user(user_hello, &hello, sizeof(hello)))
		return -EFAULT;
	WRITE_ONCE(file->private_data, &sbo_device);
	return 0;
}

static int sbo_mmap(struct file *file, struct vm_area_struct *vma)
{
	unsigned long pages = vma_pages(vma);

	if (!READ_ONCE(file->private_data))
		return -EPROTO;
	if (!(vma->vm_flags & VM_SHARED) || vma->vm_pgoff || pages % SBO_SLOT_PAGES ||
	    pages > SBO_MAX_SLOTS * SBO_SLOT_PAGES)
		return -EINVAL;

	/* VM_PFNMAP also keeps mlockall() and debuggers from touching every slot. */
	vm_flags_set(vma, VM_PFNMAP | VM_IO | VM_DONTEXPAND | VM_DONTDUMP | VM_WIPEONFORK);
	vma->vm_ops = &sbo_vm_ops;
	return 0;
}

static const struct file_operations sbo_fops = {
	.owner = THIS_MODULE,
	.open = sbo_open,
	.unlocked_ioctl = sbo_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = sbo_mmap,
};

struct miscdevice sbo_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = SBO_DEVICE_NAME,
	.fops = &sbo_fops,
	.mode = 0600,
};
