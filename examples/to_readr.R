# Filter in Fanfold, load in R, save as Feather:  Rscript to_readr.R adults.feather psam_pus?.csv
arguments <- commandArgs(trailingOnly = TRUE)
command <- c("csvfilter", "AGEP >= 18 && PINCP > 1000", "-c", "SERIALNO,ST,AGEP,PINCP", "--", arguments[-1])

tool <- pipe(paste(shQuote(command), collapse = " "), "rb")
# As text (c), codes keep their zeros.
adults <- readr::read_csv(tool, col_types = "ccii")
# A table that an error cut short looks whole.
if (close(tool) != 0) quit(status = 1)

arrow::write_feather(adults, arguments[1])
