"""--shard auto under the variables that Slurm and torchrun set."""

import fcntl
import os
import termios
import unittest

from test_poses import PosesCase

NAMES = [f"{i:02}" for i in range(23)]
SCRIPT = {"SLURM_JOB_ID": 77, "SLURM_NTASKS": 4, "SLURM_PROCID": 0, "SLURM_LOCALID": 0}


def array(ids, step=1):
    shared = {"MIN": min(ids), "MAX": max(ids), "STEP": step, "COUNT": len(ids)}
    return [SCRIPT | {f"SLURM_ARRAY_TASK_{key}": value for key, value in (shared | {"ID": i}).items()} for i in ids]


def srun(script, tasks):
    return [script | {"SLURM_STEP_NUM_TASKS": tasks, "SLURM_NTASKS": tasks, "SLURM_PROCID": i} for i in range(tasks)]


def torchrun(nodes, each):
    """One group, with an agent in each of those environments."""
    shared = {"WORLD_SIZE": len(nodes) * each, "GROUP_WORLD_SIZE": len(nodes), "LOCAL_WORLD_SIZE": each}
    ranks = range(len(nodes) * each)
    return [nodes[rank // each] | shared | {"RANK": rank, "LOCAL_RANK": rank % each} for rank in ranks]


def environment(variables):
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM_", "OMPI_")) and "RANK" not in k}
    return {k: v for k, v in clean.items() if "WORLD_SIZE" not in k} | {k: str(v) for k, v in variables.items()}


class Shards(PosesCase):
    def setUp(self):
        super().setUp()
        self.command = ["render", "wall.ply", "--depth=out", "--shard=auto", "--cameras", self.colmap(NAMES)]

    def poses_of(self, variables):
        """A run removes the unfinished files of its own poses. All are finished here, so it need not draw."""
        (self.folder / "out").mkdir(exist_ok=True)
        for name in NAMES:
            self.write(f"out/{name}.npy", b"")
            self.write(f"out/{name}.npy.part", b"")
        self.scree(*self.command, "--skip-existing", env=environment(variables))
        return [name for name in NAMES if not (self.folder / f"out/{name}.npy.part").exists()]

    def test_every_pose_has_one_process(self):
        first, second = array([4, 5])
        for name, processes in {
            "a script with tasks and no srun": [SCRIPT],
            "a script that exports the world's size": srun(SCRIPT | {"WORLD_SIZE": 2}, 2),
            "an array from 1": array([1, 2, 3]),
            "an array with a step": array([10, 15, 20], step=5),
            "srun": srun(SCRIPT, 3),
            "srun, passed into a container": [{"SLURM_PROCID": i, "SLURM_NTASKS": 2} for i in range(2)],
            "srun in an array": srun(first, 2) + srun(second, 3),
            "torchrun": torchrun([{}, {}], 2),
            "torchrun in a script": torchrun([SCRIPT], 2),
            "one group over srun": torchrun(srun(SCRIPT, 2), 2),
            "a group for each task": [rank for task in srun(SCRIPT, 2) for rank in torchrun([task], 2)],
            "all three": torchrun(srun(first, 2), 2) + torchrun([second], 3),
            "ranks copied from srun": [t | {"RANK": t["SLURM_PROCID"], "WORLD_SIZE": 2} for t in srun(SCRIPT, 2)],
        }.items():
            with self.subTest(name):
                shares = [self.poses_of(variables) for variables in processes]
                self.assertEqual([pose for share in shares for pose in share], NAMES)
                self.assertTrue(all(shares))

    def test_a_task_draws_its_share_and_says_so(self):
        said = self.scree(*self.command, env=environment(srun(array([2, 4, 6], step=2)[1], 4)[3])).stderr
        self.assertIn("array task 1/3, srun task 3/4: 2 of the 23 poses", said)
        self.assertEqual(self.saved(), ["13.npy", "14.npy"])

    def test_what_is_missing_or_ambiguous_is_named(self):
        for variables, word in [
            ({}, "none of"),
            ({"SLURM_ARRAY_TASK_ID": 1}, "SLURM_ARRAY_TASK_COUNT"),
            ({"SLURM_ARRAY_TASK_ID": 1, "SLURM_ARRAY_TASK_COUNT": 4}, "SLURM_ARRAY_TASK_MIN"),
            (array([1, 2, 9])[0], "not a range"),
            (array([0, 1, 4], step=2)[1], "not a range"),
            (SCRIPT | {"SLURM_PROCID": 1}, "SLURM_STEP_NUM_TASKS"),
            ({"RANK": 1}, "WORLD_SIZE is not"),
            ({"WORLD_SIZE": 2}, "RANK is not"),
            ({"RANK": 2, "WORLD_SIZE": 2}, "not below"),
            ({"RANK": "-1", "WORLD_SIZE": 2}, "'-1'"),
            (torchrun(srun(SCRIPT, 4)[:2], 2)[0], "GROUP_WORLD_SIZE"),
            (torchrun(array([0, 1]), 2)[0], "spans the array"),
            (SCRIPT | {"OMPI_COMM_WORLD_SIZE": 2}, "mpirun"),
        ]:
            with self.subTest(variables):
                self.assert_refused(2, self.command, word, env=environment(variables))

    def test_the_shell_of_srun_pty_is_not_one_of_many(self):
        variables = srun(SCRIPT | {"SLURM_PTY_PORT": 4000}, 2)[0]
        leader, follower = os.openpty()
        self.addCleanup(os.close, leader)
        self.addCleanup(os.close, follower)
        options = {"env": environment(variables), "start_new_session": True}
        self.assertIn("srun task 0/2", self.scree(*self.command, **options).stderr)  # as from an srun in that shell
        options["preexec_fn"] = lambda: fcntl.ioctl(follower, termios.TIOCSCTTY, 0)
        self.assert_refused(2, self.command, "--pty", **options)


if __name__ == "__main__":
    unittest.main()
