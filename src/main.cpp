#include "cli/cli.hpp"

int main(int argc, char** argv) { return limno::run_command_line(argc, argv); }
