#pragma once

#include "learn/learner.hpp"

namespace limno {

/// Ridge regression whose penalty is chosen by maximising the evidence (MacKay 1992), with the priors, starting point
/// and stopping rule of scikit-learn's BayesianRidge. It is linear, and so can predict beyond the samples.
Learner bayes_ridge_learner();

}  // namespace limno
