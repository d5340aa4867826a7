// The gRPC services, and how each answers a call.
#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include "api/grpc/transport.h"
#include "base/error.h"

namespace dremlin::bigquery_storage {

std::unique_ptr<grpc::Service> NewReadService(const Services& services);

grpc::StatusCode CodeOf(Reason reason);
// Does the work if the call is admitted, and makes a status of whatever that throws.
grpc::Status Answer(const Services& services, const grpc::ServerContext& call,
                    const std::function<void()>& work);

}  // namespace dremlin::bigquery_storage
