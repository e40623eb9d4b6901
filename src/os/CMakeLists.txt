add_layer(settings peer_list.c setting_syntax.c settings.c watchers.c)
add_layer(os cgroups.c cpu_budget.c cpu_quota.c exit_hook.c headroom.c memory_view.c numa.c pages.c
  prefault.c threads.c)
optimise_for_size(cgroups.c cpu_quota.c exit_hook.c headroom.c memory_view.c numa.c peer_list.c
  setting_syntax.c settings.c watchers.c)
