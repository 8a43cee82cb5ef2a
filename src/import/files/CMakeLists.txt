target_sources(scree_import PRIVATE conflicts.c list.c merge.c read.c search.c)
