# Sequential trees by rpart, with synthpop's minbucket and cp, and none of rpart's optional work.
# Arguments: the training table, the table to write, and a seed. It prints its CPU seconds.
library(rpart)
args <- commandArgs(trailingOnly = TRUE)
real <- read.csv(args[1], stringsAsFactors = TRUE)
set.seed(as.integer(args[3]))
control <- rpart.control(minbucket = 5, cp = 1e-8, xval = 0, maxcompete = 0, maxsurrogate = 0)

seconds <- system.time({
  made <- real[sample.int(nrow(real), replace = TRUE), "label", drop = FALSE]
  for (name in setdiff(names(real), "label")) {
    tree <- rpart(reformulate(names(made), name), real, control = control)
    tree$frame$yval <- seq_len(nrow(tree$frame))
    tree$frame$yval2 <- NULL
    leaves <- predict(tree, made, type = "vector")
    # A category that a split never saw stops a row above the leaves.
    stuck <- !leaves %in% tree$where
    leaves[stuck] <- sample(tree$where, sum(stuck), replace = TRUE)
    sizes <- tabulate(tree$where, nrow(tree$frame))
    places <- cumsum(sizes)[leaves] - floor(runif(length(leaves)) * sizes[leaves])
    made[[name]] <- real[[name]][order(tree$where)[places]]
  }
})
write.csv(made[names(real)], args[2], row.names = FALSE)
cat(seconds[["user.self"]] + seconds[["sys.self"]])
