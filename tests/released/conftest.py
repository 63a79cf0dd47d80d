collect_ignore = ["frozen"]  # the claim files and modules there are data for these tests
