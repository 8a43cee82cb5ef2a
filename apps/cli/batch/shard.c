/* Launchers nest: a job array's task may call srun, and srun's task may call torchrun. Each cuts the poses that the one
 * around it left, so the parts fit together even if the nodes run different numbers of processes. */
#include "shard.h"

#include "../system.h"
#include "../values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A count of 0 means that the launcher takes no part. */
typedef struct Level {
    const char *name;
    uint32_t index, count;
} Level;

typedef struct Launch {
    Level array, step, torch;
    uint32_t local_rank;
} Launch;

static bool is_set(const char *variable) {
    const char *text = getenv(variable);
    return text && *text;
}

/* Leaves `out` alone if the variable is not set. */
static Status read_optional(const char *variable, const ValueType *type, uint32_t *out) {
    if (is_set(variable) && !value_parse(type, getenv(variable), out))
        return WRONG_USAGE("--shard auto: %s needs %s, not '%s'", variable, value_describe(type).text,
                           getenv(variable));
    return STATUS_DONE;
}

static Status read_required(const char *variable, const ValueType *type, const char *because, uint32_t *out) {
    if (!is_set(variable))
        return WRONG_USAGE("--shard auto: %s is set, but %s is not; give --shard I/N", because, variable);
    return read_optional(variable, type, out);
}

static Status read_level(const char *index, const char *count, Level *out) {
    TRY(read_required(index, &value_index, count, &out->index));
    TRY(read_required(count, &value_count, index, &out->count));
    if (out->index >= out->count)
        return WRONG_USAGE("--shard auto: %s is %u, which is not below %s, %u", index, out->index, count, out->count);
    return STATUS_DONE;
}

/* Slurm does not pass on a list such as 1,2,9, so only a range tells a task its place. */
static Status read_array(Level *out) {
    const char *variable = "SLURM_ARRAY_TASK_ID";
    if (!is_set(variable))
        return STATUS_DONE;
    uint32_t id = 0, min = 0, step = 1;
    TRY(read_optional(variable, &value_index, &id));
    TRY(read_required("SLURM_ARRAY_TASK_COUNT", &value_count, variable, &out->count));
    TRY(read_required("SLURM_ARRAY_TASK_MIN", &value_index, variable, &min));
    TRY(read_optional("SLURM_ARRAY_TASK_STEP", &value_count, &step));
    uint64_t last = min + (uint64_t)step * (out->count - 1);
    uint32_t max = (uint32_t)last;
    TRY(read_optional("SLURM_ARRAY_TASK_MAX", &value_index, &max));
    if (max != last || id < min || id > max || (id - min) % step)
        return WRONG_USAGE(
            "--shard auto: the job array is not a range (SLURM_ARRAY_TASK_ID %u, _MIN %u, _MAX %u, _STEP "
            "%u, _COUNT %u); use --array=FIRST-LAST[:STEP], or give --shard I/N",
            id, min, max, step, out->count);
    out->index = (id - min) / step;
    return STATUS_DONE;
}

/* A batch script has SLURM_NTASKS and a SLURM_PROCID of 0 too, but runs once. Only srun's tasks have a step. */
static Status read_step(Level *out) {
    uint32_t task = 0;
    TRY(read_optional("SLURM_PROCID", &value_index, &task));
    if (is_set("SLURM_STEP_NUM_TASKS") || (task && is_set("SLURM_JOB_ID")))
        TRY(read_level("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", out));
    else if (is_set("SLURM_PROCID") && !is_set("SLURM_JOB_ID")) /* passed on by hand, as into a container */
        TRY(read_level("SLURM_PROCID", "SLURM_NTASKS", out));
    /* Only the first task of srun --pty gets the terminal, and nobody types into the others. */
    if (out->count > 1 && is_set("SLURM_PTY_PORT") && system_has_terminal())
        return WRONG_USAGE(
            "--shard auto: this is the shell of srun --pty, whose other %u tasks do not run the command; "
            "start it with srun, or leave out --shard",
            out->count - 1);
    return STATUS_DONE;
}

/* One torchrun for each of srun's tasks may form one group, whose ranks then count all processes, or each its own. */
static Status read_torch(Launch *launch) {
    bool has_slurm = launch->array.count || launch->step.count || is_set("SLURM_JOB_ID");
    if (!is_set("RANK") && (has_slurm || !is_set("WORLD_SIZE"))) /* job scripts often export WORLD_SIZE alone */
        return STATUS_DONE;
    TRY(read_level("RANK", "WORLD_SIZE", &launch->torch));
    uint32_t tasks = launch->step.count ? launch->step.count : 1, agents = tasks, nodes = 1;
    TRY(read_optional("GROUP_WORLD_SIZE", &value_count, &agents));
    TRY(read_optional("SLURM_JOB_NUM_NODES", &value_count, &nodes));
    if (tasks > 1 && agents > 1 && agents != tasks)
        return WRONG_USAGE(
            "--shard auto: srun has %u tasks, but torchrun's group has %u nodes (GROUP_WORLD_SIZE); give "
            "--shard I/N",
            tasks, agents);
    if (launch->array.count > 1 && agents > tasks && agents > nodes)
        return WRONG_USAGE(
            "--shard auto: torchrun's group has %u nodes (GROUP_WORLD_SIZE), which is more than this task "
            "of the job array; if it spans the array, give --shard $RANK/$WORLD_SIZE",
            agents);
    if (agents > 1)
        launch->step.count = 0;
    return STATUS_DONE;
}

static Status read_local_rank(uint32_t *out) {
    uint32_t task = 0, rank = 0, ranks_in_task = 0;
    TRY(read_optional("SLURM_LOCALID", &value_index, &task));
    TRY(read_optional("LOCAL_RANK", &value_index, &rank));
    if (is_set("GROUP_WORLD_SIZE")) /* from torchrun itself, not a script that copies SLURM_LOCALID */
        TRY(read_optional("LOCAL_WORLD_SIZE", &value_count, &ranks_in_task));
    *out = is_set("LOCAL_RANK") ? task * ranks_in_task + rank : task;
    return STATUS_DONE;
}

static Status read_launch(Launch *out) {
    uint32_t mpi_ranks = 1;
    TRY(read_optional("OMPI_COMM_WORLD_SIZE", &value_count, &mpi_ranks));
    if (mpi_ranks > 1)
        return WRONG_USAGE("--shard auto does not count mpirun's ranks; give --shard "
                           "$OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE");
    TRY(read_array(&out->array));
    TRY(read_step(&out->step));
    TRY(read_torch(out));
    if (!out->array.count && !out->step.count && !out->torch.count && !is_set("SLURM_JOB_ID"))
        return WRONG_USAGE(
            "--shard auto needs Slurm or torchrun, but none of SLURM_ARRAY_TASK_ID, SLURM_PROCID and RANK "
            "is set; give --shard I/N");
    return read_local_rank(&out->local_rank);
}

static void cut(Shard *shard, uint64_t index, uint64_t count) {
    size_t first = shard->count * index / count, end = shard->count * (index + 1) / count;
    shard->first += first;
    shard->count = end - first;
}

Status shard_find(const Options *options, size_t pose_count, Shard *out) {
    *out = (Shard){.count = pose_count};
    if (options->shard.count)
        cut(out, options->shard.index, options->shard.count);
    if (!options->shard.is_auto)
        return STATUS_DONE;

    Launch launch = {.array.name = "array task", .step.name = "srun task", .torch.name = "rank"};
    TRY(read_launch(&launch));
    const Level levels[] = {launch.array, launch.step, launch.torch};
    char found[160] = "";
    for (const Level *level = levels; level < levels + COUNT_OF(levels); level++) {
        if (!level->count)
            continue;
        cut(out, level->index, level->count);
        size_t used = strlen(found);
        snprintf(found + used, sizeof found - used, "%s%s %u/%u", used ? ", " : "", level->name, level->index,
                 level->count);
    }
    out->local_rank = launch.local_rank;
    console_line("--shard auto: %s: %zu of the %zu poses", *found ? found : "a job with no array and no srun",
                 out->count, pose_count);
    return STATUS_DONE;
}
