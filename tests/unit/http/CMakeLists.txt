cordon_test(HttpTest cordon_http)
cordon_test(Http1FramingTest cordon_http)
cordon_test(TlsTest cordon_http cordon_tls)
cordon_test(ConduitTest cordon_inspect)
