"""Threads, Ctrl-C, forks, data loaders, exit and a lost device. Each case is a process of its own."""

import pytest
from walls import BUILD, run_script


def test_threads_share_renderers_while_one_closes_them(tmp_path):
    run_script(
        tmp_path,
        """
        import threading
        from concurrent.futures import ThreadPoolExecutor

        scene = scree.Scene(wall())
        renderers = [scree.Renderer(scene, validate=True) for _ in range(2)]
        hidden = scene.add(wall(1), meshes_only=True)
        under_way = threading.Barrier(5, timeout=300)

        def work(distance):
            try:
                for step in range(10**9):
                    instance = hidden.add_instance(moved(z=1))
                    assert_depths(renderers[step % 2].render(facing(distance), "depth").depth, distance)
                    instance.remove()
                    if step == 10:
                        under_way.wait()
            except scree.ClosedError:
                return step

        with ThreadPoolExecutor(4) as pool:
            steps = pool.map(work, (1, 2, 3, 4))
            under_way.wait()
            scene.close()
            assert min(steps) > 10
        """,
    )


def test_ctrl_c_stops_a_cook(tmp_path):
    """The signal comes from inside the cook, which goes no further until the caller has seen it."""
    run_script(
        tmp_path,
        """
        import signal, threading

        fractions, has_raised = [], threading.Event()

        def interrupt(fraction):
            fractions.append(fraction)
            os.kill(os.getpid(), signal.SIGINT)
            has_raised.wait()

        scene = scree.Scene()
        try:
            scene.add(scree.Mesh(*terrain(200)), progress=interrupt)
        except KeyboardInterrupt:
            has_raised.set()
        assert has_raised.is_set() and scene.models == ()
        scene.add(wall())
        assert_depths(scree.Renderer(scene).render(facing(2), "depth").depth, 2)
        assert len(fractions) == 1
        """,
    )


def test_ctrl_c_stops_a_render_that_would_take_hours(tmp_path):
    """The timer's thread also shows that the GIL is free. The second render waits for the first to stop."""
    run_script(
        tmp_path,
        """
        import signal, threading

        renderer = scree.Renderer(scree.Scene(wall()), validate=True)
        cameras = facing(*[2] * 3000, size=(256, 256))
        for _ in range(2):
            assert_depths(renderer.render(facing(2), "depth").depth, 2)
            try:
                threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
                renderer.render(cameras, "color", samples=4096, lighting="unlit")
                raise AssertionError
            except KeyboardInterrupt:
                pass
        """,
    )


def test_a_forked_child_needs_a_renderer_of_its_own(tmp_path):
    run_script(
        tmp_path,
        """
        import gc

        scene = scree.Scene(wall())
        inherited = scree.Renderer(scene)
        images = inherited.render(facing(2), "depth")
        is_nvidia = "NVIDIA" in inherited.device.driver
        if not (child := os.fork()):
            try:
                inherited.render(facing(2))
                raise AssertionError
            except scree.ForkError as error:
                assert "after a fork" in str(error)
            inherited.close()
            del inherited, images
            gc.collect()
            try:
                assert_depths(scree.Renderer(scene, arrays="host").render(facing(3), "depth").depth, 3)
            except scree.ForkError as error:
                assert is_nvidia and "spawn" in str(error)
            sys.exit(7)  # which runs finalizers and exit handlers
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
        assert_depths(images.depth, 2)
        assert_depths(inherited.render(facing(4), "depth").depth, 4)
        """,
    )


def test_a_scene_that_was_in_use_at_the_fork_is_refused(tmp_path):
    run_script(
        tmp_path,
        """
        import threading

        scene, steps = scree.Scene(wall()), threading.Barrier(2)

        def hold():
            with scene._use():
                steps.wait()
                steps.wait()

        threading.Thread(target=hold).start()
        steps.wait()
        if not (child := os.fork()):
            try:
                scene.bounds
            except scree.ForkError:
                os._exit(0)
            os._exit(1)
        steps.wait()
        assert os.waitpid(child, 0)[1] == 0 and scene.bounds is not None
        """,
    )


@pytest.mark.parametrize(
    ("method", "parent_has"), [("fork", "scene"), ("fork", "renderer"), ("fork", "cuda"), ("spawn", "renderer")]
)
def test_a_data_loader_with_workers(tmp_path, method, parent_has):
    run_script(
        tmp_path,
        """
        import gc, torch

        method, parent_has = os.environ["CASE"].split()

        class Views(torch.utils.data.Dataset):
            def __init__(self, scene):
                self.scene, self.renderer, self.cameras = scene, None, facing(1, 2, 3, 4, 5, 6)

            def __len__(self):
                return len(self.cameras)

            def __getitem__(self, index):
                self.renderer = self.renderer or scree.Renderer(self.scene or scree.Scene(wall()))
                return torch.from_dlpack(self.renderer.render(self.cameras[index], "depth").depth)[0]

        def load(views):
            loader = torch.utils.data.DataLoader(views, batch_size=2, num_workers=2, multiprocessing_context=method)
            return torch.cat(list(loader))

        if __name__ == "__main__":
            scene = scree.Scene(wall())
            views = Views(scene if method == "fork" else None)
            if parent_has == "cuda" and torch.cuda.is_available():
                torch.ones(1).cuda()
            if parent_has == "renderer":
                renderer = scree.Renderer(scene)
                renderer.render(facing(1), "depth")
            try:
                assert_depths(load(views), 1, 2, 3, 4, 5, 6)
            except scree.ForkError as error:
                assert (method, parent_has) == ("fork", "renderer") and "NVIDIA" in renderer.device.driver
                assert "spawn" in str(error)
            gc.collect()  # a loader that failed must not reach the next one's workers
            if parent_has == "renderer":
                views.renderer = renderer
                try:
                    load(views)
                    raise AssertionError
                except scree.Error as error:
                    assert "in each worker" in str(error)
        """,
        CASE=f"{method} {parent_has}",
        PYTHONWARNINGS="ignore:This DataLoader will create,ignore:Got pickle error",
    )


def test_exit_with_tensors_capsules_and_a_render_under_way(tmp_path):
    run_script(
        tmp_path,
        """
        import threading, torch

        renderer = scree.Renderer(scree.Scene(wall()))
        images = renderer.render(facing(2), "depth")
        torch.kept = torch.from_dlpack(images.depth), images.depth.__dlpack__()
        has_begun = threading.Event()

        def work():
            try:
                while True:
                    renderer.render(facing(2), "depth")
                    has_begun.set()
            except scree.ClosedError:
                pass

        threading.Thread(target=work, daemon=True).start()
        has_begun.wait()
        """,
    )


def test_a_lost_device_is_opened_again(tmp_path):
    layer = BUILD / "tests/faults/layer.json"
    if not layer.exists():
        pytest.skip("it needs the build's fault layer")
    run_script(
        tmp_path,
        """
        renderer = scree.Renderer(scree.Scene(wall()))
        before = renderer.render(facing(2), "depth")
        Path(os.environ["SCREE_FAULT_TRIGGER"]).touch()
        try:
            renderer.render(facing(3), "depth")
            raise AssertionError
        except scree.DeviceLostError:
            pass
        assert_depths(renderer.render(facing(4), "depth").depth, 4)
        assert_depths(before.depth, 2)
        """,
        VK_ADD_LAYER_PATH=str(layer),
        VK_INSTANCE_LAYERS="VK_LAYER_SCREE_faults",
        SCREE_FAULT="lose QueueSubmit 1",
        SCREE_FAULT_TRIGGER=str(tmp_path / "trigger"),
    )
