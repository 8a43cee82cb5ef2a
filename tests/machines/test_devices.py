"""Choosing among several GPUs, finding one again, saying why none serves, and reading back from cached memory."""

import unittest

from machine import AMD, BACKENDS, MachineTest, uuid_on
from program import with_fault


class Choosing(MachineTest):
    def setUp(self):
        super().setUp()
        for bus in (0x3B, 0x1A, 0xC1, 0x35):  # CUDA numbers them 2, 0, 3, 1
            self.add_gpu(bus)

    def test_each_has_its_uuid_and_address(self):
        expected = {(uuid_on(bus), f"0000:{bus:02x}:00.0") for bus in (0x1A, 0x35, 0x3B, 0xC1)}
        for backend in BACKENDS:
            gpus = self.devices("--backend", backend)[:4]
            self.assertEqual({(gpu["uuid"], gpu["pci_address"]) for gpu in gpus}, expected)
        text = self.scree("devices", env=self.environment()).stdout
        self.assertIn(uuid_on(0x3B), text)
        self.assertIn("0000:3b:00.0", text)

    def test_the_list_is_read_as_cuda_reads_it(self):
        cases = {
            "0": [0x1A],
            "3,1": [0xC1, 0x35],
            " 2, +0": [0x3B, 0x1A],
            "1gpu,2": [0x35, 0x3B],
            "0,2,-1,1": [0x1A, 0x3B],
            "1,4,0": [0x35],
            "1,,0": [0x35],
            "4294967297": [],
            "0,1,0": [],
            "": [],
            "-1": [],
            "all": [],
            f"GPU-{uuid_on(0xC1)}": [0xC1],
            "GPU-3B,GPU-1": [0x3B, 0x1A],
            "GPU-c,GPU-3,GPU-1": [0xC1],  # two begin with 3
            "GPU-c,GPU-c1": [],
            "GPU-c,0": [0xC1],
            "GPU-": [],
            f"GPU-{uuid_on(0xC1)}0": [],
            f"MIG-{uuid_on(0x35)}": [0x35],
            f"MIG-GPU-{uuid_on(0x35)}/1/0": [0x35],
            f"MIG-{uuid_on(0x77)}": [],
        }
        for value, expected in cases.items():
            with self.subTest(value):
                self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES=value), expected)

    def test_the_named_gpu_is_opened(self):
        for backend in BACKENDS:
            self.assertEqual(self.render("--backend", backend, CUDA_VISIBLE_DEVICES="2"), "")
            self.assertEqual(self.logged("opened"), [0x3B])
            self.render("--backend", backend, "--device=1", CUDA_VISIBLE_DEVICES="3,0")
            self.assertEqual(self.logged("opened"), [0x1A])

    def test_the_ranks_of_a_node_take_turns_at_its_gpus(self):
        self.add_gpu(0x05, name="Radeon", vendor=AMD)
        self.write("cameras.txt", b"1 SIMPLE_PINHOLE 16 16 8 8 8")
        self.write("images.txt", b"1 0 1 0 0 0 0 4 1 a.jpg")
        srun = {"SLURM_STEP_NUM_TASKS": "1", "SLURM_PROCID": "0", "SLURM_LOCALID": "1"}
        torchrun = {"RANK": "0", "WORLD_SIZE": "1", "LOCAL_RANK": "5"}
        for variables, more, bus in [(srun, [], 0x1A), (torchrun, [], 0x3B), (torchrun, ["--device=0"], 0xC1)]:
            self.render("--cameras=images.txt", "--shard=auto", *more, CUDA_VISIBLE_DEVICES="3,0,2", **variables)
            self.assertEqual(self.logged("opened"), [bus])

    def test_a_job_without_its_gpu_takes_no_other_and_says_so(self):
        for value, words in ("4", "ends at '4'"), ("GPU-77", "ends at 'GPU-77'"), ("", "hides every NVIDIA GPU"):
            (line,) = self.render(CUDA_VISIBLE_DEVICES=value).splitlines()
            self.assertRegex(line, f"drawing in software.*CUDA_VISIBLE_DEVICES.*{words}")
            self.assertEqual(self.logged("opened"), [])

    def test_other_vendors_are_neither_counted_nor_hidden(self):
        self.add_gpu(0x05, name="Radeon", vendor=AMD)
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES="0"), [0x1A, 0x05])
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES=""), [0x05])
        self.assertRegex(self.render(CUDA_VISIBLE_DEVICES="7"), "warning: CUDA_VISIBLE_DEVICES.*ends at '7'")

    def test_a_gpu_that_is_listed_twice_counts_once(self):
        self.add_gpu(0x1A)
        for backend in BACKENDS:
            self.assertCountEqual(self.buses("--backend", backend), [0x1A, 0x35, 0x3B, 0xC1])
            self.assertEqual(self.buses("--backend", backend, CUDA_VISIBLE_DEVICES="1,0"), [0x35, 0x1A])

    def test_a_gpu_that_cannot_be_used_keeps_its_number(self):
        self.add_gpu(0x01, minor=2)
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES="1"), [0x1A])
        self.assertRegex(self.render(CUDA_VISIBLE_DEVICES="0"), "drawing in software.*has Vulkan 1.2")

    def test_the_fastest_comes_first_unless_the_bus_is_asked_for(self):
        self.add_gpu(0x40, name="NVIDIA B200", multiprocessors=148)
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES="0,1"), [0x40, 0x1A])
        self.assertIn("CUDA_DEVICE_ORDER=PCI_BUS_ID", self.render(CUDA_VISIBLE_DEVICES="0"))
        self.assertEqual(self.render(CUDA_VISIBLE_DEVICES="3", CUDA_DEVICE_ORDER="PCI_BUS_ID"), "")
        self.assertEqual(self.logged("opened"), [0x40])

    def test_numbers_count_the_gpus_that_cuda_has(self):
        in_cgroup = f"-;-;{uuid_on(0x3B)};{uuid_on(0xC1)};"
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES="0,1,2", MOCK_NVML=in_cgroup), [0x3B, 0xC1])
        one_without_vulkan = f"{uuid_on(0x01)};{uuid_on(0x1A)};{uuid_on(0x35)};"
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES="1", MOCK_NVML=one_without_vulkan), [0x1A])
        said = self.render(CUDA_VISIBLE_DEVICES="0", MOCK_NVML=one_without_vulkan)
        self.assertRegex(said, "drawing in software.*Vulkan does not list")


class Recovering(MachineTest):
    def lose_second_of_three(self, leaving, status):
        """All are of one model. The one on the bus `leaving` goes while the second is in use."""
        plug = self.system / "plug"
        for bus in 1, 2, 3:
            self.add_gpu(bus, unplugs=plug, leaves_with=plug if bus == leaving else "")
        self.assertEqual(self.buses(CUDA_VISIBLE_DEVICES="0,1,2"), [1, 2, 3])
        fault = with_fault("lose QueueSubmit 1")
        return self.render("--device=1", status=status, base=fault, CUDA_VISIBLE_DEVICES="0,1,2")

    def test_the_gpu_is_found_at_its_new_index(self):
        self.lose_second_of_three(leaving=1, status=0)
        self.assertEqual(self.logged("opened"), [2, 2])

    def test_a_twin_does_not_take_its_place(self):
        self.assertIn("does not open again", self.lose_second_of_three(leaving=2, status=1))
        self.assertEqual(self.logged("opened"), [2])


class FallingBack(MachineTest):
    def assert_reason(self, pattern, **variables):
        for backend in BACKENDS:
            (line,) = self.render("--backend", backend, **variables).splitlines()
            self.assertRegex(line, f"drawing in software.*{pattern}")

    def test_no_driver(self):
        self.assert_reason("no driver for a GPU was found")

    def test_a_driver_that_does_not_load(self):
        self.add_driver(self.system / "libgone.so")
        self.assert_reason("failed to load: .*libgone.so: cannot open shared object file")

    def test_a_driver_that_does_not_start(self):
        self.add_gpu(1, refuses="start")
        self.assert_reason("failed to load: .*libgpu0.so")

    def test_a_container_without_the_graphics_driver(self):
        self.assert_reason("NVIDIA H100 has no working Vulkan driver", MOCK_NVML=f"{uuid_on(1)};")


class Driving(MachineTest):
    def test_a_driver_is_loaded_once(self):
        self.add_gpu(1)
        for backend in BACKENDS:
            self.log.unlink(missing_ok=True)
            self.devices("--backend", backend)  # which makes one instance without lavapipe and one with
            self.assertEqual(self.logged("loaded"), [1])

    def test_readback_takes_cached_memory_that_is_not_coherent(self):
        def outputs(environment):
            names = ["-o", "a.png", "--depth", "d.npy", "--ids", "i.npy"]
            self.scree(
                "render", "wall.ply", "--size=32x32", "--shadows=off", "--raster=compute", *names, env=environment
            )
            return self.files()

        expected = outputs(self.environment())
        self.add_gpu(1, memory="incoherent")
        self.assertEqual(outputs(self.environment()), expected)
        self.assertTrue(self.logged("cached"))


if __name__ == "__main__":
    unittest.main()
