find_package(Boost 1.81 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
cordon_library(webhook
    PUBLIC cordon_approvals cordon_courier cordon_http cordon_inbox cordon_network cordon_secrets
        cordon_tls
    PRIVATE Boost::headers OpenSSL::Crypto)
