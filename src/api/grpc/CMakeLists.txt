dremlin_library(grpc_api EXCLUDE /module/ USES bigquery_api)

# gRPC's generated code is inline in its headers, and calls many parts of Abseil.
dremlin_module(grpc module USES base google_cloud_cpp_bigquery_protos
    google_cloud_cpp_rpc_status_protos grpc++ grpc gpr protobuf
    absl_cord absl_cordz_info absl_log_internal_check_op absl_log_internal_message
    absl_log_internal_nullguard absl_status absl_statusor absl_synchronization)
target_precompiled_header(grpc_module common)
