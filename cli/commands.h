// One function for each command; main.c lists them.
#ifndef BK_CLI_COMMANDS_H
#define BK_CLI_COMMANDS_H

int cli_eval(int argc, char **argv);
int cli_model(int argc, char **argv);
int cli_bench(int argc, char **argv);
int cli_classify(int argc, char **argv);
int cli_demo(int argc, char **argv);
int cli_detect(int argc, char **argv);
int cli_regrow(int argc, char **argv);
int cli_experiment(int argc, char **argv);
int cli_fleet(int argc, char **argv);
int cli_play(int argc, char **argv);
int cli_plan(int argc, char **argv);
int cli_replay(int argc, char **argv);
int cli_twin(int argc, char **argv);
int cli_shape(int argc, char **argv);

int cli_train(int argc, char **argv);

#endif
