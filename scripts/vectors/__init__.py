"""Makes every data file in protocol/ from the code and from fixed entropy."""
