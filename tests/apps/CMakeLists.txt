if(NOT SCREE_BUILD_APPS)
    return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(topic usage files cache render poses)
    add_test(NAME cli_${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(cli_${topic} PROPERTIES ENVIRONMENT SCREE=$<TARGET_FILE:scree_cli>)
endforeach()

if(TARGET scree_view)
    add_test(NAME viewer COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_viewer.py)
    set_tests_properties(viewer PROPERTIES ENVIRONMENT SCREE=$<TARGET_FILE:scree_cli> SKIP_RETURN_CODE 77)
endif()
