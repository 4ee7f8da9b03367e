# Node looks for modules beside a script, so the server is copied to where they are installed.
foreach(file package.json package-lock.json server.js notebooks.js text.js bugs.js)
  configure_file(${file} ${file} COPYONLY)
endforeach()

# npm writes this file last. Without it the tests of this example skip, and the next build retries.
add_custom_command(OUTPUT node_modules/.package-lock.json
  COMMAND npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --fetch-retries=1
    || ${CMAKE_COMMAND} -E echo "npm could not install the MCP SDK, so its tests will be skipped"
  DEPENDS package.json package-lock.json
  COMMENT "Installing the MCP SDK"
  VERBATIM)
add_custom_target(mcp-example ALL DEPENDS node_modules/.package-lock.json)
