#include "cli/exec/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "base/error.h"
#include "base/ids.h"

namespace dremlin::cli {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;
using Extensions = std::vector<std::pair<int, const char*>>;

void Require(bool succeeded) {
  if (succeeded) return;
  const char* cause = ERR_reason_error_string(ERR_get_error());
  throw error::Internal(fmt::format("OpenSSL failed: {}", cause == nullptr ? "no cause" : cause));
}

template <typename T>
Owned<T> Own(T* object, void (*free)(T*)) {
  Require(object != nullptr);
  return {object, free};
}

std::string Pem(const std::function<int(BIO*)>& write) {
  const Owned<BIO> memory = Own(BIO_new(BIO_s_mem()), BIO_vfree);
  Require(write(memory.get()) == 1);
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(memory.get(), &data);
  return {data, size};
}

struct Identity {
  Owned<EVP_PKEY> key = Own(EVP_EC_gen("P-256"), EVP_PKEY_free);
  Owned<X509> certificate = Own(X509_new(), X509_free);
};

// Without an issuer, the certificate signs itself.
Identity Issue(const std::string& name, const Extensions& extensions, const Identity* issuer) {
  constexpr long kDaySeconds = 24L * 60 * 60;
  Identity subject;
  const Identity& signer = issuer == nullptr ? subject : *issuer;
  X509* certificate = subject.certificate.get();
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(certificate), issuer == nullptr ? 1 : 2);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -kDaySeconds);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 365 * kDaySeconds);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(signer.certificate.get()));
  X509_set_pubkey(certificate, subject.key.get());
  X509V3_CTX context{};
  X509V3_set_ctx(&context, signer.certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const auto extension =
        Own(X509V3_EXT_conf_nid(nullptr, &context, id, value), X509_EXTENSION_free);
    X509_add_ext(certificate, extension.get(), -1);
  }
  Require(X509_sign(certificate, signer.key.get(), EVP_sha256()) > 0);
  return subject;
}

// gRPC insists that HTTP/2 is agreed on in the handshake. Without that, other clients use HTTP/1.1.
int ChooseProtocol(SSL* tls, const unsigned char** chosen, unsigned char* size,
                   const unsigned char* /*offered*/, unsigned int /*offered_size*/,
                   void* /*argument*/) {
  if (*static_cast<GoogleTls::Protocol*>(SSL_get_app_data(tls)) == GoogleTls::Protocol::kHttp1)
    return SSL_TLSEXT_ERR_NOACK;
  *chosen = reinterpret_cast<const unsigned char*>("h2");
  *size = 2;
  return SSL_TLSEXT_ERR_OK;
}

class TlsStream : public http::Stream {
 public:
  TlsStream(SSL_CTX* context, const http::Socket& socket, GoogleTls::Protocol protocol)
      : protocol_(protocol), tls_(Own(SSL_new(context), SSL_free)) {
    SSL_set_app_data(tls_.get(), &protocol_);
    SSL_set_fd(tls_.get(), socket.descriptor());
    if (SSL_accept(tls_.get()) != 1) throw http::ConnectionError("The TLS handshake failed");
  }
  ~TlsStream() override { SSL_shutdown(tls_.get()); }

  size_t Read(std::span<char> buffer) override {
    size_t count = 0;
    if (SSL_read_ex(tls_.get(), buffer.data(), buffer.size(), &count) == 1) return count;
    if (SSL_get_error(tls_.get(), 0) == SSL_ERROR_ZERO_RETURN) return 0;
    throw http::ConnectionError("The TLS connection broke");
  }

  void Write(std::string_view bytes) override {
    size_t count = 0;
    if (bytes.empty() || SSL_write_ex(tls_.get(), bytes.data(), bytes.size(), &count) == 1) return;
    throw http::ConnectionError("The TLS connection broke");
  }

 private:
  GoogleTls::Protocol protocol_;
  Owned<SSL> tls_;
};

}  // namespace

GoogleTls::GoogleTls() : context_(Own(SSL_CTX_new(TLS_server_method()), SSL_CTX_free)) {
  // A nested `dremlin exec` trusts two authorities, which their names must tell apart.
  const Identity authority = Issue(
      "Dremlin " + RandomId(),
      {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
       {NID_key_usage, "critical,keyCertSign"},
       {NID_subject_key_identifier, "hash"},
       {NID_name_constraints,
        "critical,permitted;DNS:googleapis.com,excluded;IP:0.0.0.0/0.0.0.0,excluded;IP:::/::"}},
      nullptr);
  const Identity server = Issue("googleapis.com",
                                {{NID_basic_constraints, "critical,CA:FALSE"},
                                 {NID_key_usage, "critical,digitalSignature"},
                                 {NID_ext_key_usage, "serverAuth"},
                                 {NID_authority_key_identifier, "keyid"},
                                 {NID_subject_alt_name, "DNS:*.googleapis.com"}},
                                &authority);
  authority_ = Pem([&](BIO* out) { return PEM_write_bio_X509(out, authority.certificate.get()); });
  Require(SSL_CTX_use_certificate(context_.get(), server.certificate.get()) == 1);
  Require(SSL_CTX_use_PrivateKey(context_.get(), server.key.get()) == 1);
  // HTTP marks the end of each message itself.
  SSL_CTX_set_options(context_.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_alpn_select_cb(context_.get(), ChooseProtocol, nullptr);
}

std::unique_ptr<http::Stream> GoogleTls::Accept(http::Socket& socket, Protocol protocol) const {
  return std::make_unique<TlsStream>(context_.get(), socket, protocol);
}

std::string NewRsaKey() {
  const Owned<EVP_PKEY> key = Own(EVP_RSA_gen(2048), EVP_PKEY_free);
  return Pem([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

}  // namespace dremlin::cli
