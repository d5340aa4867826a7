include(${PROJECT_SOURCE_DIR}/cmake/dataform_core.cmake)

dremlin_library(pipeline USES warehouse js)
set_source_files_properties(embedded_files.cc PROPERTIES
    COMPILE_OPTIONS "--embed-dir=${dataform_core_folder};-Wno-c23-extensions")
set_source_files_properties(project/folder.cc PROPERTIES
    COMPILE_DEFINITIONS DATAFORM_CORE_VERSION="${dataform_core_version}")
