#include "cli.h"
#include "commands.h"

int main(int argc, char **argv) {
    static const cli_command commands[] = {
        {"demo", "train a small rule and watch it work", cli_demo},
        {"classify", "watch the bricks of a shape agree on what they are", cli_classify},
        {"play", "build, break and heal shapes in a browser", cli_play},
        {"eval", "score a model on a data set", cli_eval},
        {"detect", "damage a shape, and see whether its bricks find where", cli_detect},
        {"regrow", "let a few bricks guide the building of the whole shape", cli_regrow},
        {"experiment", "repeat the paper's experiments, as HTML pages", cli_experiment},
        {"train", "train a rule", cli_train},
        {"twin", "run the firmware on a virtual assembly, pulse by pulse", cli_twin},
        {"plan", "plan a build: assembly sheet, power feeds and weak bricks", cli_plan},
        {"replay", "check the log of real bricks against a model", cli_replay},
        {"fleet", "set up, drive and collect from real or virtual bricks", cli_fleet},
        {"shape", "inspect, draw, convert, pack and generate shapes", cli_shape},
        {"model", "describe or convert a model", cli_model},
        {"bench", "time training and running on this machine", cli_bench},
        {0},
    };
    return cli_dispatch(argc, argv, "bricks", commands);
}
