target_sources(scree_import PRIVATE
    calibration.c camera_models.c colmap.c colmap_binary.c colmap_text.c intrinsics.c
    nerf.c nerf_distortion.c nerf_keys.c nerf_lens.c open.c photographs.c poses.c)
