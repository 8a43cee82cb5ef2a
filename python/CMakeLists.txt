# Stages the package in build/python, for PYTHONPATH. It is plain Python over ctypes, with nothing to compile or
# install: a wheel has the install tree in scree/_native, and here that folder links to the build's.

set(staged ${PROJECT_BINARY_DIR}/python/scree)
file(MAKE_DIRECTORY ${staged}/_native)
foreach(folder IN ITEMS bin lib)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${staged}/_native/${folder} SYMBOLIC)
endforeach()

file(GLOB stale ${staged}/*.py)
file(REMOVE ${staged}/py.typed ${stale})
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/scree CONFIGURE_DEPENDS scree/*.py scree/py.typed)
foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/scree/${file} ${staged}/${file} SYMBOLIC)
endforeach()

add_custom_target(scree_python ALL)
add_dependencies(scree_python scree_shared)
