"""The part of the C API that the package uses. tests/python/test_abi.py checks it against the headers."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_float, c_size_t, c_void_p
from ctypes import c_uint8 as u8
from ctypes import c_uint32 as u32
from ctypes import c_uint64 as u64
from typing import Any

VERSION = "0.2.0"

# Each constant is SCREE_ and its name.
ERROR_ARGUMENT, ERROR_STALE_HANDLE, ERROR_MEMORY, ERROR_LIMIT, ERROR_IO = 1, 2, 3, 4, 5
ERROR_FORMAT, ERROR_UNSUPPORTED, ERROR_DEVICE, ERROR_DEVICE_LOST, ERROR_CANCELLED = 6, 7, 8, 9, 10
FULL_TIER = 129
MAX_COEFFICIENTS = 14
MAX_SAMPLES = 4096
STORED_POSE = NO_JOINT = 0xFFFFFFFF

# Each value is SCREE_, the table's name and the key.
APPLIED = {"keep": 1, "undo": 2}
BACKEND = {"vulkan": 1, "webgpu": 3}
DEPTH = {"auto": 0, "axis": 1, "ray": 2}
DEVICE = {"other": 0, "discrete": 1, "integrated": 2, "software": 3}
LIGHTING = {"lit": 0, "unlit": 1}
NORMALS = {"world": 0, "camera": 1}
SHOW = {"shaded": 0, "albedo": 1, "normals": 2, "clusters": 3, "triangles": 4, "lod": 5, "overdraw": 6}
SIDES = {"auto": 0, "one": 1, "two": 2}
TONEMAP = {"neutral": 0, "none": 1}

WarnFunction = CFUNCTYPE(None, c_void_p, c_char_p)
ReportFunction = CFUNCTYPE(c_bool, c_void_p, c_double)


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


# Each struct is Scree and its name.


class Logger(Structure):
    _fields_ = _fields(warn=WarnFunction, user=c_void_p)


class Progress(Structure):
    _fields_ = _fields(report=ReportFunction, user=c_void_p)


class FileProvider(Structure):
    _fields_ = _fields(open=c_void_p, user=c_void_p)


class FileWatcher(Structure):
    _fields_ = _fields(named=c_void_p, user=c_void_p)


class UserPasses(Structure):
    _fields_ = _fields(add=c_void_p, user=c_void_p)


class Transform(Structure):
    _fields_ = _fields(rows=c_double * 4 * 3)


class Model(Structure):
    _fields_ = _fields(slot=u32, generation=u32)


class Mesh(Structure):
    _fields_ = _fields(slot=u32, generation=u32)


class Material(Structure):
    _fields_ = _fields(slot=u32, generation=u32)


class Instance(Structure):
    _fields_ = _fields(slot=u32, generation=u32)


class Buffer(Structure):
    _fields_ = _fields(slot=u32, generation=u32)


# fmt: off
class MeshDesc(Structure):
    _fields_ = _fields(
        vertex_count=u32, triangle_count=u32, positions=c_void_p, normals=c_void_p, tangents=c_void_p,
        uvs=c_void_p * 2, colors=c_void_p, indices=c_void_p, reserved=u64 * 16)


class MaterialDesc(Structure):
    _fields_ = _fields(
        base_color=c_float * 4, emissive=c_float * 3, metallic=c_float, roughness=c_float, normal_scale=c_float,
        occlusion_strength=c_float, alpha_cutoff=c_float, alpha_mode=u32, two_sided=c_bool, unlit=c_bool,
        reserved=u64 * 16)


class Camera(Structure):
    _fields_ = _fields(
        eye=c_double * 3, target=c_double * 3, up=c_double * 3, fov_degrees=c_double, ortho_height=c_double,
        near_distance=c_double, far_distance=c_double, shift=c_double * 2, pixel_aspect=c_double, lens=u32,
        distortion=c_float * 12, reserved=u32 * 3)


class Calibration(Structure):
    _fields_ = _fields(
        model=c_char * 32, width=u32, height=u32, fx=c_double, fy=c_double, cx=c_double, cy=c_double,
        distortion=c_double * MAX_COEFFICIENTS, distortion_count=u64, world_to_camera=Transform, reserved=u64 * 8)


class PosesDesc(Structure):
    _fields_ = _fields(
        width=u32, height=u32, ignore_distortion=c_bool, applied_transform=u32, logger=Logger, reserved=u64 * 16)


class Pose(Structure):
    _fields_ = _fields(image=c_char_p, stem=c_char_p, width=u32, height=u32, camera=Camera, reserved=u64 * 16)


class CookDesc(Structure):
    _fields_ = _fields(
        threads=u32, face_ids=c_bool, position_step=c_double, progress=Progress, logger=Logger, cache_folder=c_char_p,
        cache_limit_bytes=u64, root=c_char_p, files=FileWatcher, jobs=c_void_p, memory_bytes=u64,
        temporary_folder=c_char_p, provider=FileProvider, texture_quality=u32, reserved=u64 * 7)


class Assets(Structure):
    _fields_ = _fields(items=POINTER(c_void_p), count=c_size_t)


class AssetInfo(Structure):
    _fields_ = _fields(
        triangles=u64, unique_triangles=u64, instances=u32, meshes=u32, materials=u32, cameras=u32,
        bounds=c_double * 3 * 2, face_ids=c_bool, clusters=u64, levels=u32, root_triangles=u32, pages=u32,
        geometry_bytes=u64, file_bytes=u64, has_captured_colors=c_bool, textures=u64, texture_bytes=u64,
        reserved=u64 * 13)


class ModelDesc(Structure):
    _fields_ = _fields(asset=c_void_p, meshes_only=c_bool, transform=POINTER(Transform), reserved=u64 * 4)


class ModelInfo(Structure):
    _fields_ = _fields(
        meshes=u32, materials=u32, instances=u32, lights=u32, cameras=u32, animations=u32, joints=u32, reserved=u64 * 3)


class AnimationInfo(Structure):
    _fields_ = _fields(name=c_char_p, seconds=c_double, reserved=u64 * 4)


class Clip(Structure):
    _fields_ = _fields(animation=u32, seconds=c_double, weight=c_double, reserved=u64 * 2)


class JointInfo(Structure):
    _fields_ = _fields(name=c_char_p, parent=u32, morph_count=u32, reserved=u64 * 4)


class JointEdit(Structure):
    _fields_ = _fields(
        joint=u32, is_relative=c_bool, translation=POINTER(c_double), rotation=POINTER(c_double),
        scale=POINTER(c_double), morph_weights=POINTER(c_float), morph_count=u32, reserved=u64 * 4)


class JointPose(Structure):
    _fields_ = _fields(translation=c_double * 3, rotation=c_double * 4, scale=c_double * 3)


class InstanceDesc(Structure):
    _fields_ = _fields(mesh=Mesh, transform=POINTER(Transform), material=Material, reserved=u64 * 4)


class Limits(Structure):
    _fields_ = _fields(
        memory_bytes=u64, max_buffer_bytes=u64, max_storage_binding_bytes=u64, max_uniform_binding_bytes=u32,
        binding_alignment_bytes=u32, max_texture_size=u32, max_texture_layers=u32, max_dispatch_groups=u32,
        max_mesh_groups=u32, max_mesh_groups_total=u32, max_group_threads=u32, max_shared_bytes=u32,
        subgroup_size=u32, subpixel_bits=u32, reserved=u64 * 16)


class DeviceInfo(Structure):
    _fields_ = _fields(
        name=c_char * 256, driver=c_char * 256, backend=u32, kind=u32, vendor_id=u32, capabilities=u32, limits=Limits,
        uuid=u8 * 16, pci_address=c_char * 16, reserved=u64 * 4)


class DeviceDesc(Structure):
    _fields_ = _fields(
        backend=u32, index=u32, frames_in_flight=u32, required=u32, disabled=u32, validate=c_bool, logger=Logger,
        pipeline_cache_path=c_char_p, reserved=u64 * 16)


class RendererDesc(Structure):
    _fields_ = _fields(
        device=c_void_p, scene=c_void_p, pool_bytes=u64, texture_bytes=u64, threads=u32, logger=Logger, jobs=c_void_p,
        reserved=u64 * 15)


class FrameDesc(Structure):
    _fields_ = _fields(
        width=u32, height=u32, camera=Camera, culling_camera=c_void_p, error_px=c_float, full_detail=c_bool, path=u32,
        raster=u32, sides=u32, show=u32, tonemap=u32, no_occlusion=c_bool, background=POINTER(c_float),
        sky_up=c_double * 3, to_sun=c_double * 3, sun_color=POINTER(c_float), exposure=c_float, fog_density=c_float,
        no_shadows=c_bool, no_bloom=c_bool, samples=u32, sample=u32, passes=UserPasses, timing=u32, lighting=u64,
        transparent=c_bool, wait_for_pipelines=c_bool, depth_along=u64, normal_space=u64, time_seconds=c_double,
        reserved=u64 * 27)


class BatchDesc(Structure):
    _fields_ = _fields(
        color=c_bool, depth=c_bool, normal=c_bool, instance=c_bool, triangle=c_bool, barycentric=c_bool,
        readback=c_bool, max_bytes=u64, reserved=u64 * 8)


class CudaMemory(Structure):
    _fields_ = _fields(address=u64, size_bytes=u64, buffer=Buffer, ordinal=u32, reserved=u64 * 4)


class BatchTarget(Structure):
    _fields_ = _fields(buffer=Buffer, cuda=POINTER(CudaMemory), host=c_void_p, host_bytes=u64)


class BatchTargets(Structure):
    _fields_ = _fields(
        color=BatchTarget, depth=BatchTarget, normal=BatchTarget, instance=BatchTarget, triangle=BatchTarget,
        barycentric=BatchTarget, progress=Progress, reserved=u64 * 16)
# fmt: on


_library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), "_native", "lib", "libscree.so"))
_Result = u32
_Out = POINTER(c_void_p)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = _library["scree_" + name]
    function.restype, function.argtypes = result, arguments
    return function


error_message = _function("error_message", c_char_p)
material_default = _function("material_default", MaterialDesc)

asset_open_files = _function("asset_open_files", _Result, c_void_p, c_size_t, POINTER(CookDesc), _Out)
assets_open = _function("assets_open", _Result, c_void_p, c_size_t, POINTER(CookDesc), POINTER(Assets))
assets_destroy = _function("assets_destroy", None, POINTER(Assets))
asset_from_mesh = _function(
    "asset_from_mesh", _Result, POINTER(MeshDesc), POINTER(MaterialDesc), POINTER(CookDesc), _Out
)
asset_save = _function("asset_save", _Result, c_void_p, c_char_p, POINTER(CookDesc))
asset_destroy = _function("asset_destroy", None, c_void_p)
asset_info = _function("asset_info", AssetInfo, c_void_p)

poses_open = _function("poses_open", _Result, c_char_p, POINTER(PosesDesc), _Out)
poses_destroy = _function("poses_destroy", None, c_void_p)
poses_count = _function("poses_count", c_size_t, c_void_p)
poses_items = _function("poses_items", POINTER(Pose), c_void_p)
cameras_from_calibrations = _function("cameras_from_calibrations", _Result, c_void_p, c_size_t, c_void_p)
calibration_from_camera = _function("calibration_from_camera", _Result, c_void_p, u32, u32, c_void_p)

scene_create = _function("scene_create", _Result, _Out)
scene_destroy = _function("scene_destroy", None, c_void_p)
scene_bounds = _function("scene_bounds", c_bool, c_void_p, c_void_p)
scene_fit_camera = _function("scene_fit_camera", None, c_void_p, c_double, POINTER(Camera))
model_add = _function("model_add", _Result, c_void_p, POINTER(ModelDesc), POINTER(Model))
model_move = _function("model_move", _Result, c_void_p, Model, POINTER(Transform))
model_pose = _function("model_pose", _Result, c_void_p, Model, u32, c_double)
model_blend = _function("model_blend", _Result, c_void_p, Model, POINTER(Clip), u32)
model_animation = _function("model_animation", _Result, c_void_p, Model, u32, POINTER(AnimationInfo))
model_find_animation = _function("model_find_animation", _Result, c_void_p, Model, c_char_p, POINTER(u32))
model_find_joint = _function("model_find_joint", _Result, c_void_p, Model, c_char_p, POINTER(u32))
model_joint = _function("model_joint", _Result, c_void_p, Model, u32, POINTER(JointInfo))
model_joint_pose = _function("model_joint_pose", _Result, c_void_p, Model, u32, POINTER(JointPose))
model_joint_transform = _function("model_joint_transform", _Result, c_void_p, Model, u32, POINTER(Transform))
model_morph_weights = _function("model_morph_weights", _Result, c_void_p, Model, u32, POINTER(c_float), u32)
model_set_joints = _function("model_set_joints", _Result, c_void_p, Model, POINTER(JointEdit), u32)
model_remove = _function("model_remove", _Result, c_void_p, Model)
model_info = _function("model_info", _Result, c_void_p, Model, POINTER(ModelInfo))
model_mesh = _function("model_mesh", _Result, c_void_p, Model, u32, POINTER(Mesh))
model_instance = _function("model_instance", _Result, c_void_p, Model, u32, POINTER(Instance))
instance_add = _function("instance_add", _Result, c_void_p, POINTER(InstanceDesc), POINTER(Instance))
instance_move = _function("instance_move", _Result, c_void_p, Instance, POINTER(Transform))
instance_transform = _function("instance_transform", _Result, c_void_p, Instance, POINTER(Transform))
instance_remove = _function("instance_remove", _Result, c_void_p, Instance)

device_list = _function("device_list", _Result, u32, POINTER(DeviceInfo), u32, POINTER(u32))
device_create = _function("device_create", _Result, POINTER(DeviceDesc), _Out)
device_destroy = _function("device_destroy", None, c_void_p)
device_info = _function("device_info", POINTER(DeviceInfo), c_void_p)
renderer_create = _function("renderer_create", _Result, POINTER(RendererDesc), _Out)
renderer_destroy = _function("renderer_destroy", None, c_void_p)
batch_create = _function("batch_create", _Result, c_void_p, POINTER(BatchDesc), _Out)
batch_destroy = _function("batch_destroy", None, c_void_p)
batch_draw = _function("batch_draw", _Result, c_void_p, POINTER(FrameDesc), c_void_p, u32, POINTER(BatchTargets))

cuda_find_device = _function("cuda_find_device", _Result, u32, u32, POINTER(u32))
cuda_create = _function("cuda_create", _Result, c_void_p, _Out)
cuda_destroy = _function("cuda_destroy", None, c_void_p)
cuda_allocate = _function("cuda_allocate", _Result, c_void_p, u64, POINTER(POINTER(CudaMemory)))
cuda_release = _function("cuda_release", None, POINTER(CudaMemory))
cuda_trim = _function("cuda_trim", _Result, c_void_p)
cuda_read = _function("cuda_read", _Result, POINTER(CudaMemory), u64, u64, c_void_p)
cuda_clone = _function("cuda_clone", _Result, POINTER(CudaMemory), u64, u64, POINTER(POINTER(CudaMemory)))
