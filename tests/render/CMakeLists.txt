pkg_check_modules(test_zlib REQUIRED IMPORTED_TARGET zlib)

add_library(render_fixture STATIC fixture.c outline.c plain.c ../support/raycast.c)
target_link_libraries(render_fixture PUBLIC test_support scree)

foreach(topic lights post shadows geometry watertight occlusion renderer)
    scree_add_test(render_${topic} SOURCES test_${topic}.c LIBRARIES render_fixture)
endforeach()
scree_add_test(render_dragon SOURCES test_dragon.c LIBRARIES render_fixture PkgConfig::test_zlib)
scree_add_test(render_streaming SOURCES test_streaming.c LIBRARIES render_fixture -Wl,--wrap=asset_page_load)

pkg_check_modules(test_png REQUIRED IMPORTED_TARGET libpng)
add_library(render_cards STATIC cards.c)
target_link_libraries(render_cards PUBLIC render_fixture PRIVATE PkgConfig::test_png)
foreach(topic materials masks textures mips)
    scree_add_test(render_${topic} SOURCES test_${topic}.c LIBRARIES render_cards)
endforeach()

scree_add_test(render_cull_and_sort SOURCES test_cull_and_sort.c LIBRARIES scree_render)
