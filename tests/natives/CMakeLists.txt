tenure_script_test(natives/services services)
