# A script: writes a hash of TEXT and of the content of FILES to OUTPUT, as a C string.

foreach(file IN LISTS FILES)
    file(SHA256 ${file} hash)
    string(APPEND TEXT ${hash})
endforeach()
string(SHA256 hash "${TEXT}")
file(WRITE ${OUTPUT} "\"${hash}\"\n")
