if(NOT SCREE_BUILD_APPS)
    return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(environment SCREE=$<TARGET_FILE:scree_cli> SCREE_FAULT_LAYER=${SCREE_FAULT_LAYER_PATH})
foreach(topic usage files folders spilling gltf cache render outputs shards poses data_sets safety limits faults fidelity
        threads)
    add_test(NAME cli_${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(cli_${topic} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

get_target_property(has_webgpu scree_rhi SCREE_HAS_WEBGPU)
if(has_webgpu)
    add_test(NAME cli_webgpu COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_webgpu.py)
    set_tests_properties(cli_webgpu PROPERTIES ENVIRONMENT "${environment}")
endif()

if(TARGET scree_view)
    add_test(NAME viewer COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_viewer.py)
    set_tests_properties(viewer PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endif()
