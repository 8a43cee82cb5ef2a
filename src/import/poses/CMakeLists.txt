target_sources(scree_import PRIVATE
    calibration.c camera_models.c colmap.c colmap_binary.c colmap_text.c intrinsics.c lens_models.c
    nerf.c nerf_keys.c nerf_lens.c open.c photographs.c poses.c)
