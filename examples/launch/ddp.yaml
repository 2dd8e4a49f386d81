# accelerate launch --config_file examples/launch/ddp.yaml -m asp_hf train RECIPE.yaml --bf16
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
main_process_ip: 127.0.0.1
