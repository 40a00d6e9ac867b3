"""The Streamlit front. It draws what the workflows return, and holds no logic of its own."""
