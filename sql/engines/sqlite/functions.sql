SELECT name FROM pragma_function_list
