foreach(name AccountsTest FaultsTest GatesTest LifeTest SessionsTest)
    cordon_test(${name} cordon_test_support)
endforeach()
