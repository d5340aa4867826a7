"""Google's gRPC clients on a plain channel to loopback."""

import grpc


def client_of(kind, port):
    channel = grpc.insecure_channel(f"127.0.0.1:{port}")
    return kind(transport=kind.get_transport_class("grpc")(channel=channel))
