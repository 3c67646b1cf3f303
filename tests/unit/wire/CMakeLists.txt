cordon_test(MuxTest cordon_wire)
