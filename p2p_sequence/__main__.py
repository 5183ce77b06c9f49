from p2p_sequence.cli.main import run

if __name__ == "__main__":
    run()
