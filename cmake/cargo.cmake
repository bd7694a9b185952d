# Sets CARGO to a cargo that is new enough, preferring rustup's to the distribution's, and says how and where it builds.

file(STRINGS "${PROJECT_SOURCE_DIR}/Cargo.toml" rust_version REGEX "^rust-version")
string(REGEX MATCH "[0-9.]+" rust_version "${rust_version}")
set(advice "lawnpath needs Rust ${rust_version} or newer. Install it with rustup (https://rustup.rs), \
or run `rustup update stable`, and build again.")

set(cargo_home "$ENV{CARGO_HOME}")
if(NOT cargo_home)
  set(cargo_home "$ENV{HOME}/.cargo")
endif()
find_program(CARGO cargo HINTS "${cargo_home}/bin")
if(NOT CARGO)
  message(FATAL_ERROR "cargo was not found. ${advice}")
endif()

execute_process(COMMAND "${CARGO}" --version OUTPUT_VARIABLE cargo_version)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" cargo_version "${cargo_version}")
if(NOT cargo_version VERSION_GREATER_EQUAL rust_version)
  set(too_old "${CARGO}")
  # Forget it, so that the next build finds the one that the user is about to install.
  unset(CARGO CACHE)
  message(FATAL_ERROR "${too_old} is version '${cargo_version}'. ${advice}")
endif()
get_filename_component(cargo_folder "${CARGO}" DIRECTORY)

# The tests build with cargo's dev profile in their own target folder, so that they compile each dependency once.
set(cargo_profile "$ENV{LAWNPATH_PROFILE}")
if(NOT cargo_profile)
  set(cargo_profile release)
endif()
set(cargo_target "$ENV{CARGO_TARGET_DIR}")
if(NOT cargo_target)
  set(cargo_target "${PROJECT_BINARY_DIR}/cargo")
endif()
get_filename_component(cargo_target "${cargo_target}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "^dev$" debug cargo_output "${cargo_profile}")
set(cargo_output "${cargo_target}/${cargo_output}")

# A cargo build that needs nothing of ROS. cargo finds rustc on the path, where an older one may come first.
set(cargo_build "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS "PATH=${cargo_folder}:$ENV{PATH}"
  "${CARGO}" build --locked --profile "${cargo_profile}" --target-dir "${cargo_target}"
  --manifest-path "${PROJECT_SOURCE_DIR}/Cargo.toml")
