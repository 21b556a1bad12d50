# Leave-one-out QDA on each listed subset. Prints the seconds taken, then each subset's correct count.
# Usage: Rscript subsets.R TABLE.csv SUBSETS.txt
# The table's last column is the class. A subset is a line of column numbers from 1.
library(MASS)
paths <- commandArgs(trailingOnly = TRUE)
table <- as.matrix(read.csv(paths[1], header = FALSE))
classes <- factor(table[, ncol(table)])
subsets <- lapply(strsplit(readLines(paths[2]), " "), as.integer)

count_correct <- function(subset) {
  # Not $class, which is drawn at random among posteriors that agree to five digits.
  posterior <- qda(table[, subset, drop = FALSE], classes, CV = TRUE)$posterior
  sum(max.col(posterior, ties.method = "first") == as.integer(classes))
}
seconds <- system.time(correct <- vapply(subsets, count_correct, 0))[["elapsed"]]
cat(seconds, correct, sep = "\n")
