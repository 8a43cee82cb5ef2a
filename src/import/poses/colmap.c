#include "import/poses/colmap.h"

/* A COLMAP model does not say where its images are. It is usually in sparse/0, sparse or the like, relative to which
 * these are the image folders. */
static const char *const image_folders[] = {"images/", "../images/", "../../images/"};

ScreeResult colmap_add_camera(Colmap *colmap, double id, CameraModelId model, const double size[2],
                              const double *parameters) {
    ColmapCamera camera = {.id = id};
    TRY(intrinsics_from_parameters(model, size, parameters, SCREE_ERROR_FORMAT, &camera.intrinsics));
    return ARRAY_PUSH(colmap->cameras, camera);
}

static int compare_ids(const void *a, const void *b) {
    double first = ((const ColmapCamera *)a)->id, second = ((const ColmapCamera *)b)->id;
    return (first > second) - (first < second);
}

static ScreeResult set_extrinsics(const double extrinsics[7], SourcePose *pose) {
    const double *q = extrinsics, *translation = extrinsics + 4;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!isnormal(length))
        return FAIL(SCREE_ERROR_FORMAT, "the quaternion's length is %g", length);
    double rotation[4] = {q[1] / length, q[2] / length, q[3] / length, q[0] / length};
    ScreeTransform to_camera = scree_transform_compose(NULL, rotation, NULL);
    for (int axis = 0; axis < 3; axis++)
        pose->eye = dvec3_sub(pose->eye, dvec3_scale(dvec3_load(to_camera.rows[axis]), translation[axis]));
    pose->up = dvec3_scale(dvec3_load(to_camera.rows[1]), -1);
    pose->forward = dvec3_load(to_camera.rows[2]);
    return SCREE_OK;
}

ScreeResult colmap_add_image(Colmap *colmap, const double extrinsics[7], double camera_id, Text name) {
    SourcePose pose = {0};
    TRY(poses_name_file(colmap->reader, name, &pose.image));
    for (int i = 0; i < 7; i++)
        if (!isfinite(extrinsics[i]))
            return poses_skip(colmap->reader, pose.image, "pose");
    TRY(set_extrinsics(extrinsics, &pose));
    const ColmapCamera *camera = bsearch(&(ColmapCamera){.id = camera_id}, colmap->cameras.items, colmap->cameras.count,
                                         sizeof *camera, compare_ids);
    if (!camera)
        return FAIL(SCREE_ERROR_FORMAT, "%s has no camera %.0f", colmap->cameras_name, camera_id);
    pose.intrinsics = camera->intrinsics;
    return poses_add(colmap->reader, &pose);
}

static ScreeResult sort_cameras(Colmap *colmap) {
    ColmapCamera *cameras = colmap->cameras.items;
    if (!colmap->cameras.count)
        return FAIL(SCREE_ERROR_FORMAT, "%s: it holds no cameras", colmap->reader->path);
    qsort(cameras, colmap->cameras.count, sizeof *cameras, compare_ids);
    for (size_t i = 1; i < colmap->cameras.count; i++)
        if (cameras[i - 1].id == cameras[i].id)
            return FAIL(SCREE_ERROR_FORMAT, "%s: it has camera %.0f twice", colmap->reader->path, cameras[i].id);
    return SCREE_OK;
}

static ScreeResult read_model(Colmap *colmap, Text folder, const char *images_name) {
    bool is_binary = path_has_extension(images_name, ".bin");
    colmap->cameras_name = is_binary ? "cameras.bin" : "cameras.txt";
    for (size_t i = 0; i < COUNT_OF(image_folders); i++)
        TRY(poses_add_image_folder(colmap->reader, folder, image_folders[i]));
    TRY(poses_read_file(colmap->reader, folder, colmap->cameras_name,
                        is_binary ? colmap_read_binary_cameras : colmap_read_text_cameras, colmap));
    TRY(sort_cameras(colmap));
    return poses_read_file(colmap->reader, folder, images_name,
                           is_binary ? colmap_read_binary_images : colmap_read_text_images, colmap);
}

ScreeResult colmap_read(PoseReader *reader, Text folder, const char *images_name) {
    Colmap colmap = {.reader = reader};
    ScreeResult result = read_model(&colmap, folder, images_name);
    free(colmap.cameras.items);
    return result;
}
