// SPDX-License-Identifier: GPL-2.0
/* Scenario based optimisation: loading and unloading. */
#include <linux/module.h>

#include "device.h"
#include "main.h"
#include "netlink.h"
#include "rules.h"
#include "settings.h"

/* However many threads ring, they keep no more workers than this busy. */
#define SBO_MAX_WORKERS 4

DEFINE_MUTEX(sbo_lock);
struct workqueue_struct *sbo_workqueue;

static int __init sbo_init(void)
{
	int err;

	sbo_workqueue = alloc_workqueue("sbo", WQ_UNBOUND, SBO_MAX_WORKERS);
	if (!sbo_workqueue)
		return -ENOMEM;

	err = sbo_rules_init();
	if (err)
		goto err_workqueue;

	err = genl_register_family(&sbo_family);
	if (err)
		goto err_rules;

	err = misc_register(&sbo_device);
	if (err)
		goto err_family;

	return 0;

err_family:
	genl_unregister_family(&sbo_family);
	sbo_settings_exit();
err_rules:
	sbo_rules_exit();
err_workqueue:
	destroy_workqueue(sbo_workqueue);
	return err;
}

/* A mapping pins the module, so any slots left are already queued to be freed. */
static void __exit sbo_exit(void)
{
	misc_deregister(&sbo_device);
	/* Workers send events until their slots are gone. */
	flush_workqueue(sbo_workqueue);
	genl_unregister_family(&sbo_family);
	sbo_settings_exit();
	sbo_rules_exit();
	destroy_workqueue(sbo_workqueue);
}

module_init(sbo_init);
module_exit(sbo_exit);

MODULE_DESCRIPTION("Ticks, counters and scenarios for programs that choose among code versions");
MODULE_LICENSE("GPL");
