target_sources(scree_import PRIVATE
    colmap.c colmap_binary.c colmap_text.c lens_models.c nerf.c nerf_keys.c nerf_lens.c open.c photographs.c poses.c)
