foreach(topic IN ITEMS bulk error file folder jobs maths memory output pool ranges)
    scree_add_test(base_${topic} SOURCES ${topic}.c)
endforeach()
