# Node looks for modules beside a script, so the servers are copied to where they are installed.
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.js */*.ts)
foreach(file tsconfig.json shortener/openrpc.json bookings/openrpc.json ${scripts})
  configure_file(${file} ${file} COPYONLY)
endforeach()
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)

npm_install("the MCP SDK and TypeScript")
# This also checks the types of the servers in JavaScript, which run as they are.
add_custom_command(OUTPUT dist/kitchen/server.js
  COMMAND test ! -e node_modules/.package-lock.json || node_modules/.bin/tsc
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json tsconfig.json ${scripts}
  VERBATIM)

set(go ${PROJECT_BINARY_DIR}/conda/bin/go)
file(GLOB go_sources CONFIGURE_DEPENDS */*.go */openrpc.json)
set(go_services league lager survey marina printshop kennel)
list(TRANSFORM go_services PREPEND go/ OUTPUT_VARIABLE go_programs)
list(TRANSFORM go_services PREPEND ./ OUTPUT_VARIABLE go_packages)
add_custom_command(OUTPUT ${go_programs}
  COMMAND test ! -e ${go} || ${CMAKE_COMMAND} -E env "PATH=${PROJECT_BINARY_DIR}/conda/bin:$ENV{PATH}"
    $<TARGET_FILE:seam> build -- go build -buildvcs=false -o ${CMAKE_CURRENT_BINARY_DIR}/go/
    ${go_packages}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS seam ${go_sources}
  COMMENT "Building the services in Go"
  VERBATIM)

add_custom_target(services ALL DEPENDS dist/kitchen/server.js ${go_programs})
add_dependencies(services conda-packages)

file(GLOB compiled CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(service ${compiled})
  get_filename_component(folder ${service} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
