scree_add_test(rhi
    SOURCES main.c fixture.c compute.c copies.c errors.c frames.c graphics.c shaders.c swapchain.c table.c
    LIBRARIES scree_rhi)

add_library(test_no_window OBJECT window_none.c) # always compiled, so that it is checked
target_link_libraries(test_no_window PRIVATE test_support)
find_package(X11 QUIET)
if(WIN32)
    target_sources(test_rhi PRIVATE d3d12.c debug_layer_windows.c window_windows.c)
    target_link_libraries(test_rhi PRIVATE gdi32)
    scree_add_shader(test_rhi aliases_comp shaders/aliases.comp)
elseif(X11_FOUND AND X11_xcb_FOUND)
    target_sources(test_rhi PRIVATE window_xlib.c)
    target_link_libraries(test_rhi PRIVATE X11::X11 X11::xcb)
    find_program(SCREE_XVFB_RUN xvfb-run)
    if(SCREE_XVFB_RUN)
        add_test(NAME rhi_window COMMAND ${SCREE_XVFB_RUN} --auto-servernum $<TARGET_FILE:test_rhi> *window*)
    endif()
else()
    target_link_libraries(test_rhi PRIVATE test_no_window)
endif()

if(NOT WIN32)
    target_sources(test_rhi PRIVATE vulkan.c vulkan_limits.c webgpu.c)
    target_include_directories(test_rhi SYSTEM PRIVATE ${SCREE_VULKAN_HEADERS})
    target_link_options(test_rhi PRIVATE LINKER:--wrap=library_function)
    scree_add_shader(test_rhi demanding_vert shaders/demanding.vert)
    scree_add_shader(test_rhi doubles_comp shaders/doubles.comp)
endif()

foreach(shader IN ITEMS add.comp atomics.comp sample.comp mips.comp table_read.comp table_storage.comp
                        rect.vert rect.mesh attributes.vert color.frag count.frag pushed.frag
                        constants.comp depth.comp pick_mip.comp groups.comp matrix.vert integers.vert)
    string(REPLACE . _ name ${shader})
    scree_add_shader(test_rhi ${name} shaders/${shader})
endforeach()
