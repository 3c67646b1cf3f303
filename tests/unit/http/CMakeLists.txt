cordon_test(HttpTest cordon_http)
cordon_test(Http1FramingTest cordon_http)
