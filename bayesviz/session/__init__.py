"""One user's settings and files, as a frozen state. It does not depend on Streamlit.

Each function in changes.py gives a new state, whose settings have been checked. All other code only reads.
"""
