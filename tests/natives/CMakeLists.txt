tenure_script_test(natives/limits limits)
